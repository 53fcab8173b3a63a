package relay

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// ErrUntrusted says that a server's certificate was refused.
var ErrUntrusted = errors.New("the certificate is not trusted")

// A Fingerprint is the SHA-256 sum of a certificate that is trusted whoever
// signed it and whatever it names. An empty one trusts none in that way.
type Fingerprint []byte

// ParseFingerprint reads hexadecimal digits, with or without colons.
func ParseFingerprint(text string) (Fingerprint, error) {
	sum, err := hex.DecodeString(strings.ReplaceAll(text, ":", ""))
	if text != "" && (err != nil || len(sum) != sha256.Size) {
		return nil, fmt.Errorf("tls-fingerprint is %q: it must be a certificate's SHA-256 sum, in 64 hexadecimal digits", text)
	}
	return sum, nil
}

// config accepts the certificate with this fingerprint, and any that is valid for host.
func (f Fingerprint) config(host string) *tls.Config {
	return &tls.Config{
		ServerName:         host,
		InsecureSkipVerify: true, // VerifyConnection takes its place
		VerifyConnection: func(state tls.ConnectionState) error {
			leaf, issuers := state.PeerCertificates[0], x509.NewCertPool()
			sum := sha256.Sum256(leaf.Raw)
			if bytes.Equal(sum[:], f) {
				return nil
			}
			for _, issuer := range state.PeerCertificates[1:] {
				issuers.AddCert(issuer)
			}
			_, err := leaf.Verify(x509.VerifyOptions{Intermediates: issuers})
			if err == nil {
				err = leaf.VerifyHostname(host)
			}
			if err != nil {
				return fmt.Errorf("%w (%w); if it is the camera's own, add --tls-fingerprint %x", ErrUntrusted, err, sum)
			}
			return nil
		},
	}
}
