package frames

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net"
	"net/textproto"
	"strings"
	"testing"
	"time"
)

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

// serveRTSP plays raw H.264 at 20 frames a second to each client in turn, and
// then hangs up. It wants the user "admin" and the password "s3cr@t".
func serveRTSP(listener net.Listener, video []byte) (host string) {
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if answerUntilPlay(conn) {
				play(conn, video)
			}
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func answerUntilPlay(conn net.Conn) bool {
	const sdp = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
	requests := textproto.NewReader(bufio.NewReader(conn))
	for {
		line, _ := requests.ReadLine()
		header, err := requests.ReadMIMEHeader()
		if err != nil {
			return false
		}
		status, rest := "200 OK", "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n"
		if header.Get("Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("admin:s3cr@t")) {
			status, rest = "401 Unauthorized", "WWW-Authenticate: Basic realm=\"test\"\r\n\r\n"
		} else if strings.HasPrefix(line, "DESCRIBE") {
			rest = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(sdp), sdp)
		}
		fmt.Fprintf(conn, "RTSP/1.0 %s\r\nCSeq: %s\r\n%s", status, header.Get("CSeq"), rest)
		if strings.HasPrefix(line, "PLAY") {
			return true
		}
	}
}

// play sends each unit of the video as one RTP packet.
func play(conn net.Conn, video []byte) {
	const rtpHeader, ticksPerFrame = 12, 90000 / 20
	var frame uint32
	for i, unit := range bytes.Split(video, []byte{0, 0, 1})[1:] {
		unit = bytes.TrimRight(unit, "\x00")
		packet := binary.BigEndian.AppendUint16([]byte{'$', 0}, uint16(rtpHeader+len(unit)))
		packet = binary.BigEndian.AppendUint16(append(packet, 0x80, 96), uint16(i))
		packet = binary.BigEndian.AppendUint32(packet, (1+frame)*ticksPerFrame)
		if _, err := conn.Write(append(append(packet, 0, 0, 0, 1), unit...)); err != nil {
			return
		}
		if isPicture := unit[0]&0x1f <= 5; isPicture {
			frame++
			time.Sleep(time.Millisecond)
		}
	}
}

func TestRTSPReconnectsAndKeepsItsPassword(t *testing.T) {
	t.Parallel()
	path := made(t, "ff "+pattern+"-frames:v 30 -bf 0 -g 10 in.h264")
	host, want := serveRTSP(listen(t), mustRead(t, path)), readAll(t, path, 0).frames
	if _, err := Open("rtsp://admin:s3cret@"+host+"/gate", Options{}); err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "s3cr") {
		t.Errorf("with a wrong password: %v", err)
	}
	var damage []Damage
	r := mustOpen(t, Options{OnDamage: func(d Damage) { damage = append(damage, d) }}, "rtsp://admin:s3cr%40t@"+host+"/gate")
	var frame, last Frame
	for i := range 45 {
		if err := r.Read(&frame); err != nil {
			t.Fatal(err)
		}
		if frame.Number != i+1 || i > 0 && frame.Time <= last.Time || !bytes.Equal(frame.Pix, want[i%30].Pix) {
			t.Fatalf("frame %d is numbered %d, at %v after %v, or shows another", i+1, frame.Number, frame.Time, last.Time)
		}
		last = frame
	}
	if dropped, reconnections := r.Losses(); !r.Live() || dropped != 0 || reconnections != 1 || len(damage) != 1 || damage[0].Frame != 30 {
		t.Errorf("%d dropped, %d reconnections, damage %v", dropped, reconnections, damage)
	}
}
