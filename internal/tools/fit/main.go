// Command fit fits the mask network to random scenes from package samples, and
// writes its weights. No real footage is used.
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/network"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

func main() {
	out := flag.String("o", "weights.bin", "the file to write")
	scenes := flag.Int("scenes", 2400, "the number of scenes, which take about 1.5 MiB each")
	steps := flag.Int("steps", 20000, "the number of steps")
	flag.Parse()
	if err := fit(*out, *scenes, *steps); err != nil {
		log.Fatal(err)
	}
}

func fit(out string, scenes, steps int) error {
	perScene, failures := make([][]example, scenes), make([]error, scenes)
	parallel.For(0, scenes, func(_, i int) {
		perScene[i], failures[i] = examplesOf(context.Background(), uint64(i))
	})
	if err := errors.Join(failures...); err != nil {
		return err
	}
	log.Printf("rendered %d scenes", scenes)

	random := rand.New(rand.NewPCG(1, 1))
	net := network.New(mask.FeatureCount)
	net.Randomise(random)
	descend(net, slices.Concat(perScene...), steps, random)
	data, err := binary.Append(nil, binary.LittleEndian, net.Weights)
	if err != nil {
		return err
	}
	return os.WriteFile(out, data, 0o644)
}
