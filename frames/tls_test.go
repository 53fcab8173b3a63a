package frames

import (
	"bufio"
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// serveTLS answers on loopback with a self-signed certificate.
func serveTLS(t *testing.T, handler http.HandlerFunc) (server *httptest.Server, trust Options) {
	t.Helper()
	server = httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	trust.Live.TLSFingerprint = fmt.Sprintf("%x", sha256.Sum256(server.Certificate().Raw))
	return server, trust
}

func TestRTSPSGivesItsPasswordOnlyToATrustedServer(t *testing.T) {
	t.Parallel()
	path := made(t, "ff "+pattern+"-frames:v 30 -bf 0 -g 10 in.h264")
	lender, trust := serveTLS(t, nil)
	config := &tls.Config{Certificates: lender.TLS.Certificates}

	impostor := tls.NewListener(listen(t), config)
	go func() {
		for conn, err := impostor.Accept(); err == nil; conn, err = impostor.Accept() {
			if n, _ := conn.Read(make([]byte, 1)); n > 0 {
				t.Error("a request was sent")
			}
			conn.Close()
		}
	}()
	address := "rtsps://admin:s3cr%40t@" + impostor.Addr().String()
	for _, live := range []LiveOptions{{}, {Wait: true}, {TLSFingerprint: strings.Repeat("ab", 32)}} {
		if _, err := Open(address, Options{Live: live}); !strings.Contains(fmt.Sprint(err), "--tls-fingerprint "+trust.Live.TLSFingerprint) {
			t.Errorf("%+v: got %v", live, err)
		}
	}
	redirector := listen(t)
	go func() {
		for conn, err := redirector.Accept(); err == nil; conn, err = redirector.Accept() {
			request := textproto.NewReader(bufio.NewReader(conn))
			_, _ = request.ReadLine() // the client tells
			header, _ := request.ReadMIMEHeader()
			fmt.Fprintf(conn, "RTSP/1.0 302 Moved\r\nCSeq: %s\r\nLocation: %s\r\n\r\n", header.Get("CSeq"), address)
			conn.Close()
		}
	}()
	if _, err := Open("rtsp://"+redirector.Addr().String(), Options{}); !strings.Contains(fmt.Sprint(err), "redirection") {
		t.Errorf("after a redirection: %v", err)
	}

	r := mustOpen(t, trust, "rtsps://admin:s3cr%40t@"+serveRTSP(tls.NewListener(listen(t), config), mustRead(t, path))+"/gate")
	want := readAll(t, path, 0).frames
	for i := range 45 { // past a reconnection
		var frame Frame
		if err := r.Read(&frame); err != nil || string(frame.Pix) != string(want[i%30].Pix) {
			t.Fatalf("frame %d shows another, or %v", i+1, err)
		}
	}
}

func TestEveryHTTPSConnectionIsChecked(t *testing.T) {
	t.Parallel()
	dir := shell(t, "ff "+pattern+"-g 20 -hls_time 1 -hls_playlist_type vod in.m3u8; ff -i in.m3u8 -c copy in.mp4; ff -i in.mp4 -c copy in.mpd;"+
		"ff -i in.mp4 -c copy -hls_time 1 -hls_playlist_type vod -hls_enc 1 -hls_enc_key 0123456789abcdef -hls_enc_key_url locked.m3u8.key locked.m3u8")
	files := http.FileServer(http.Dir(dir))
	var requests atomic.Int32
	secure, trust := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if _, password, _ := r.BasicAuth(); r.URL.Path == "/in.mp4" && password != "s3cr@t" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path == "/moved" {
			http.Redirect(w, r, "https://"+r.Host+"/in.m3u8", http.StatusFound)
		} else {
			files.ServeHTTP(w, r)
		}
	})
	// This server's playlists name the other for some of their segments.
	elsewhere := strings.NewReplacer("in2.ts", secure.URL+"/in2.ts", "locked2.ts", secure.URL+"/locked2.ts",
		"<Period", "<BaseURL>"+secure.URL+"/</BaseURL><Period")
	plain := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch filepath.Ext(r.URL.Path) {
		case "":
			http.Redirect(w, r, secure.URL+"/in.m3u8", http.StatusFound)
		case ".m3u8", ".mpd":
			fmt.Fprint(w, elsewhere.Replace(string(mustRead(t, filepath.Join(dir, r.URL.Path)))))
		default:
			files.ServeHTTP(w, r)
		}
	})
	trustable := []string{
		strings.Replace(secure.URL, "//", "//admin:s3cr%40t@", 1) + "/in.mp4", secure.URL + "/moved", plain + "/in.m3u8", plain + "/locked.m3u8",
	}
	for _, address := range append([]string{plain + "/moved", plain + "/in.mpd"}, trustable...) {
		source, err := Open(address, Options{})
		if err == nil {
			for err == nil {
				err = source.Skip()
			}
			source.Close()
		}
		if sent := requests.Swap(0); sent > 0 || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("%s: %d requests were sent, and then: %v", address, sent, err)
		}
	}
	for _, address := range trustable {
		trust.OnDamage = func(d Damage) { t.Errorf("%s: %v", address, d) }
		if got := drain(t, mustOpen(t, trust, address)); len(got) != 60 {
			t.Errorf("%s gives %d frames", address, len(got))
		}
	}
}

func TestRelayedRequestsBypassTheEnvironmentsProxy(t *testing.T) {
	t.Setenv("no_proxy", "")
	t.Setenv("http_proxy", serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the proxy got a request in the clear") }))
	secure, trust := serveTLS(t, http.FileServer(http.Dir(shell(t, "ff "+pattern+"-g 20 -hls_time 1 in.m3u8"))).ServeHTTP)
	if got := drain(t, mustOpen(t, trust, secure.URL+"/in.m3u8")); len(got) != 60 {
		t.Errorf("%d frames", len(got))
	}
}
