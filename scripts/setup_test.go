// Package scripts tests the build's shell scripts.
package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The stand-ins make a machine that has no libraries until apt-get installs some.
var standIns = map[string]string{
	"uname":      "echo Linux",
	"sudo":       `exec "$@"`,
	"pkg-config": `test -e "$INSTALLED"`,
	"apt-get":    `if [ "$2" = install ]; then : >"$INSTALLED"; fi`,
	"apt-cache":  `if [ "$2" = libopencv-dev ]; then echo "  Candidate: $OPENCV"; else echo "  Candidate: $FFMPEG"; fi`,
}

func TestSetupChecksVersionsBeforeInstalling(t *testing.T) {
	if _, err := exec.LookPath("dpkg"); err != nil {
		t.Skip("it compares versions with dpkg")
	}
	bin := t.TempDir()
	for name, script := range standIns {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ opencv, ffmpeg, refusal string }{
		{"4.6.0+dfsg-12", "7:5.1.6-0+deb12u1", ""},
		{"4.10.0+dfsg-5", "7:7.1.1-1", ""},
		{"4.5.4+dfsg-9ubuntu4", "7:5.1.6-1", "libopencv-dev 4.5.4"},
		{"5.0.0-1", "7:8.0-1", "libopencv-dev 5.0.0"},
		{"4.6.0-1", "7:4.4.2-0ubuntu0.22.04.1", "libavformat-dev 4.4.2"},
		{"(none)", "7:5.1.6-1", "libopencv-dev in no version"},
	} {
		installed := filepath.Join(t.TempDir(), "installed")
		command := exec.Command("./setup.sh", "build")
		command.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "INSTALLED="+installed, "OPENCV="+c.opencv, "FFMPEG="+c.ffmpeg)
		out, err := command.CombinedOutput()
		_, missing := os.Stat(installed)
		if refused := c.refusal != ""; (err != nil) != refused || (missing != nil) != refused || !strings.Contains(string(out), c.refusal) {
			t.Errorf("%+v: installed is %v, and it said %s", c, missing == nil, out)
		}
	}
}
