// Command solve is a program that imports decompose, to be built without cgo.
// It prints what `bgsplit decompose` does, and writes nothing.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/dataset/npyfile"
)

func main() {
	var options decompose.Options
	flag.StringVar(&options.Method, "method", "", "the solver")
	flag.Float64Var(&options.Tol, "tol", 0, "the residual at which to stop")
	flag.IntVar(&options.Rank, "rank", 0, "the rank of L")
	flag.IntVar(&options.MaxIter, "max-iter", 0, "the most iterations")
	flag.Parse()
	if err := solve(flag.Arg(0), options); err != nil {
		log.Fatal(err)
	}
}

func solve(path string, options decompose.Options) error {
	m, err := npyfile.Read(path)
	if err != nil {
		return err
	}
	start := time.Now()
	result, err := decompose.Solve(context.Background(), m, options)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{
		"seconds": time.Since(start).Seconds(), "iterations": result.Iterations, "residual": result.Residual,
	})
}
