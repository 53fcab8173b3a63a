// Gen writes the vector assembly of a package: that of its //vec:kernel
// functions or, with -products, that of package vec. See docs/kernels.md.
package main

import (
	"flag"
	"go/format"
	"log"
	"os"
	"path/filepath"
)

const generatorName = "internal/vec/gen"

// files holds generated text by file name.
type files map[string][]byte

func main() {
	log.SetFlags(0)
	forProducts := flag.Bool("products", false, "write the matrix products of package vec")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: gen [-products] directory")
	}
	generated, err := generate(flag.Arg(0), *forProducts)
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range generated {
		if err := os.WriteFile(filepath.Join(flag.Arg(0), name), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func generate(dir string, forProducts bool) (generated files, err error) {
	if forProducts {
		generated, err = products()
	} else {
		generated, err = kernels(dir)
	}
	if err != nil {
		return nil, err
	}
	for name, text := range generated {
		if filepath.Ext(name) == ".go" {
			generated[name] = must(format.Source(text))
		}
	}
	return generated, nil
}
