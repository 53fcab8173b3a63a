package cli

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	_ "time/tzdata" // for scripts that set TZ

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bgsplit/bgsplit/samples"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"bgsplit": func() { os.Exit(Main(os.Args)) },
	})
}

// scriptCommands are what testdata/*.txtar can use besides testscript's own.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"status": status,
	"count":  count,
	"ffmpeg": ffmpeg,
	"sample": sample,
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: scriptCommands, Setup: findFreePort})
}

// findFreePort sets $PORT and $ADDRESS, for a server that the script starts.
func findFreePort(env *testscript.Env) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	env.Setenv("ADDRESS", listener.Addr().String())
	env.Setenv("PORT", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return listener.Close()
}

// status N PROGRAM ARG... runs a program, which must exit with status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// count N DIR checks that a folder has N entries.
func count(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[1]))
	ts.Check(err)
	if strconv.Itoa(len(entries)) != args[0] {
		ts.Fatalf("%s has %d entries, want %s", args[1], len(entries), args[0])
	}
}

// sample NAME DIR writes a scene of package samples.
func sample(ts *testscript.TestScript, _ bool, args []string) {
	scene, err := samples.Named(args[0])
	ts.Check(err)
	ts.Check(scene.Write(ts.MkAbs(args[1])))
}

// ffmpeg ARG... runs ffmpeg quietly.
func ffmpeg(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("ffmpeg", append([]string{"-nostdin", "-v", "error"}, args...)...))
}
