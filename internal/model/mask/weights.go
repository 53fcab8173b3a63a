package mask

import (
	"bytes"
	"embed"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/bgsplit/bgsplit/internal/model/network"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// A Camera is a kind of view, which has a network of its own.
type Camera int

// The cameras.
const (
	Fixed Camera = iota
	Moving
	cameras
)

func (c Camera) String() string { return [...]string{"fixed", "moving"}[c] }

// The weights are written by internal/tools/fit.
//
//go:embed fixed.weights moving.weights
var weightFiles embed.FS

var weightsFormat = state.Format{Kind: "weights", Version: 1}

// A Recipe heads a file of weights.
type Recipe struct {
	Features []string `json:"features"`
	Layers   string   `json:"layers"`
	// Rounds are the runs of internal/tools/fit that made them, each from the one before.
	Rounds []string `json:"rounds"`
}

// Stored gives a camera's network as it is built in.
func (c Camera) Stored() (*network.Network, Recipe, error) {
	var recipe Recipe
	net := network.New(len(c.Features()))
	data, err := weightFiles.ReadFile(c.String() + ".weights")
	if err != nil {
		return nil, recipe, err
	}
	return net, recipe, weightsFormat.Read(bytes.NewReader(data), &recipe, func(r io.Reader) error {
		if !slices.Equal(recipe.Features, c.Features()) || recipe.Layers != network.Layout() {
			return fmt.Errorf("%v.weights was fitted for other layers or features", c)
		}
		return binary.Read(r, binary.LittleEndian, net.Weights)
	})
}

// WriteWeights writes what Stored reads.
func (c Camera) WriteWeights(w io.Writer, net *network.Network, rounds []string) error {
	return weightsFormat.Content(Recipe{c.Features(), network.Layout(), rounds}, func(w io.Writer) error {
		return binary.Write(w, binary.LittleEndian, net.Weights)
	})(w)
}

var stored = sync.OnceValue(func() (nets [cameras]*network.Network) {
	for c := range cameras {
		var err error
		if nets[c], _, err = c.Stored(); err != nil {
			panic(err)
		}
	}
	return nets
})
