// Package relay makes a stream's TLS connections on FFmpeg's behalf. Whether
// FFmpeg checks a certificate depends on its version, its TLS library and the
// protocol, so it is given plain addresses on the loopback interface instead.
package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// secure matches an address as far as its host. FFmpeg puts "crypto+" before
// that of an encrypted HLS segment.
var secure = regexp.MustCompile(`(?i)^(crypto[+:])?(http|rtsp)s://([^/?#]*@)?([^/?#]*)`)

const rtspsPort = "322"

// A Relay has a loopback port for each server that it has been asked about.
type Relay struct {
	ctx     context.Context
	trusted Fingerprint
	fail    func(error)

	mutex sync.Mutex
	ports map[server]string
}

type server struct{ protocol, host string }

// New returns a relay that lasts until ctx ends. It calls fail, from any
// goroutine, when a server cannot be reached or is not trusted.
func New(ctx context.Context, trusted Fingerprint, fail func(error)) *Relay {
	return &Relay{ctx: ctx, trusted: trusted, fail: fail, ports: map[server]string{}}
}

// Route returns the address at which FFmpeg is to open an https:// or rtsps://
// one, and any other as it is. It returns "" once it has called fail.
func (r *Relay) Route(address string) string {
	match := secure.FindStringSubmatch(address)
	if match == nil {
		return address
	}
	prefix, protocol, user, host := match[1], strings.ToLower(match[2]), match[3], match[4]
	local, err := r.portFor(server{protocol, host})
	if err != nil {
		r.fail(err)
		return ""
	}
	return prefix + protocol + "://" + user + local + address[len(match[0]):]
}

func (r *Relay) portFor(s server) (string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if local, ok := r.ports[s]; ok {
		return local, nil
	}
	listener, err := new(net.ListenConfig).Listen(r.ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("cannot relay TLS: %w", err)
	}
	context.AfterFunc(r.ctx, func() { listener.Close() })
	target := &url.URL{Scheme: "https", Host: s.host}
	config := r.trusted.config(target.Hostname())
	if s.protocol == "http" {
		go r.serveHTTP(listener, target, config)
	} else {
		go r.serveTCP(listener, net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), rtspsPort)), config)
	}
	r.ports[s] = listener.Addr().String()
	return r.ports[s], nil
}

// serveHTTP passes on requests rather than bytes, since the server must see its
// own name in them, and may redirect to another.
func (r *Relay) serveHTTP(listener net.Listener, target *url.URL, config *tls.Config) {
	transport := &http.Transport{TLSClientConfig: config, Proxy: http.ProxyFromEnvironment, DisableCompression: true}
	defer transport.CloseIdleConnections()
	silent := log.New(io.Discard, "", 0)
	front := &http.Server{ErrorLog: silent, Handler: &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(target)
			request.Out.URL.RawQuery = request.In.URL.RawQuery // cameras' queries need not be well formed
		},
		ModifyResponse: func(response *http.Response) error {
			location := response.Header.Get("Location")
			if strings.HasPrefix(location, "//") {
				location = "https:" + location
			}
			if location != "" {
				response.Header.Set("Location", r.Route(location))
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, request *http.Request, err error) {
			if request.Context().Err() == nil { // or else FFmpeg has hung up
				r.fail(err)
			}
			w.WriteHeader(http.StatusBadGateway)
		},
	}}
	defer front.Close()
	_ = front.Serve(listener) // until the listener is closed
}

func (r *Relay) serveTCP(listener net.Listener, target string, config *tls.Config) {
	for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
		go func() {
			defer near.Close()
			far, err := (&tls.Dialer{Config: config}).DialContext(r.ctx, "tcp", target)
			if err != nil {
				r.fail(err)
				return
			}
			defer far.Close()
			defer context.AfterFunc(r.ctx, func() { far.Close() })()
			go func() {
				_, _ = io.Copy(far, near) // the other direction tells of a failure
				far.Close()
			}()
			_, _ = io.Copy(near, far) // FFmpeg sees the connection end
		}()
	}
}
