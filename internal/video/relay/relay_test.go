package relay

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestValidCertificateMustNameTheHost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE does not set the authorities here")
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "https://", r.Host, r.RequestURI) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", authority)
	failures := make(chan error, 1)
	relay := New(t.Context(), nil, func(err error) { failures <- err })
	get := func(address string) string {
		response, err := http.Get(relay.Route(address))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	if address := server.URL + "/a%2Fb?c=1;d=%"; get(address) != address {
		t.Errorf("the server was asked for %s", get(address))
	}
	// The certificate names the address, but not the name.
	if get(strings.Replace(server.URL, "127.0.0.1", "localhost", 1)) != "" || !errors.Is(<-failures, ErrUntrusted) {
		t.Error("another host's certificate was accepted")
	}
}

func TestParseFingerprint(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, strings.Repeat("0a", 32): true, strings.Repeat("0A:", 31) + "FF": true,
		":": false, strings.Repeat("0a", 20): false, strings.Repeat("xy", 32): false,
	} {
		if _, err := ParseFingerprint(text); (err == nil) != want {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
