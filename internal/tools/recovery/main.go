// Recovery draws how often each solver recovers a planted matrix, over its rank
// and its share of outliers, as SVG on standard output.
//
//	go run ./internal/tools/recovery [METHOD[:PENALTY[:PARAM]]...] > docs/recovery.svg
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/tools/planted"
)

const (
	side      = 80 // of the square matrices
	steps     = 10 // along each axis
	rankStep  = 3
	shareStep = 0.05
	trials    = 3
	recovered = 1e-3 // the relative error that counts as recovery
)

var shown = []string{"pcp", "nonconvex:schatten:0.1", "nonconvex:schatten", "nonconvex:log-nuclear", "nonconvex:mcp", "irnn:mcp", "altproj", "gd"}

// panel counts a solver's successes, by rank and then by share of outliers.
type panel struct {
	name      string
	successes [steps][steps]int
}

func main() {
	log.SetFlags(0)
	names := shown
	if len(os.Args) > 1 {
		names = os.Args[1:]
	}
	panels := make([]panel, len(names))
	for i, name := range names {
		options, err := parse(name)
		if err != nil {
			log.Fatal(err)
		}
		panels[i].name = name
		parallel.For(0, steps, func(_, x int) { panels[i].successes[x] = climb(options, (x+1)*rankStep) })
		log.Printf("%-28s%3.0f%%", name, panels[i].percent())
	}
	if _, err := os.Stdout.WriteString(draw(panels)); err != nil {
		log.Fatal(err)
	}
}

func parse(name string) (options decompose.Options, err error) {
	options.Method, name, _ = strings.Cut(name, ":")
	if options.Penalty, name, _ = strings.Cut(name, ":"); name != "" {
		if options.PenaltyParam, err = strconv.ParseFloat(name, 64); err != nil {
			return options, err
		}
	}
	return options, options.Validate()
}

// climb raises the share of outliers at one rank, until every trial fails.
func climb(options decompose.Options, rank int) (successes [steps]int) {
	for y := range steps {
		for seed := range uint64(trials) {
			m, l := planted.Matrix{Rows: side, Cols: side, Rank: rank, Outliers: float64(y+1) * shareStep, Size: 10, Seed: seed}.Build()
			result, err := decompose.Solve(context.Background(), m, options)
			if err != nil {
				log.Fatal(err)
			}
			if planted.Error(result.L(), l) < recovered {
				successes[y]++
			}
		}
		if successes[y] == 0 {
			break
		}
	}
	return successes
}

func (p panel) percent() float64 {
	total := 0
	for _, column := range p.successes {
		for _, count := range column {
			total += count
		}
	}
	return 100 * float64(total) / (steps * steps * trials)
}

func draw(panels []panel) string {
	const across, cell, width, height = 4, 16, 220, 235
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11" text-anchor="middle">`+"\n",
		across*width+10, (len(panels)+across-1)/across*height)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, p := range panels {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`, i%across*width+50, i/across*height+32)
		fmt.Fprintf(&svg, `<text x="80" y="-9" font-weight="bold">%s: %.0f%%</text>`, p.name, p.percent())
		svg.WriteString(`<rect width="160" height="160" fill="#eee"/><text x="80" y="190">rank</text><text transform="translate(-32 80) rotate(-90)">outliers</text>`)
		for x, column := range p.successes {
			for y, count := range column {
				if count > 0 {
					fmt.Fprintf(&svg, `<path d="M%d %dh16v16h-16z" fill="#17609b" opacity="%.2f"/>`, x*cell, (steps-1-y)*cell, float64(count)/trials)
				}
			}
		}
		for k := 2; k <= steps; k += 2 {
			fmt.Fprintf(&svg, `<text x="%d" y="174">%d</text><text x="-15" y="%d">%.0f%%</text>`, k*cell-cell/2, k*rankStep, (steps-k)*cell+12, float64(k)*shareStep*100)
		}
		svg.WriteString("</g>\n")
	}
	return svg.String() + "</svg>\n"
}
