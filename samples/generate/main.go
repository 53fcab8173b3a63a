// Command generate writes a sample scene, with its truth, in CDnet's layout.
//
//	go run ./samples/generate -o DIR [-seed N] SCENE
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/bgsplit/bgsplit/samples"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "", "the folder to make")
	seed := flag.Uint64("seed", 1, "picks the scenery and the objects' looks")
	flag.Parse()
	if *dir == "" || flag.NArg() != 1 {
		log.Fatalf("usage: generate -o DIR [-seed N] SCENE\nscenes: %s", strings.Join(samples.Names(), ", "))
	}
	if err := generate(flag.Arg(0), *seed, *dir); err != nil {
		log.Fatal("generate: ", err)
	}
}

func generate(name string, seed uint64, dir string) error {
	scene, err := samples.Named(name)
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty", dir)
	}
	scene.Seed = seed
	return scene.Write(dir)
}
