package pipeline

import (
	"fmt"
	"hash/crc32"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/background"
)

// SolverSettings are the solver's options that have no flag, as they were
// given. They are nil in results that did not record them.
type SolverSettings struct {
	MaxRank      *int     `json:"max_rank,omitempty"`
	OutlierShare *float64 `json:"outlier_share,omitempty"`
	SampleShare  *float64 `json:"sample_share,omitempty"`
	// CustomPenalty is a checksum of the penalty's curve, or "" if there is none.
	CustomPenalty *string `json:"custom_penalty,omitempty"`
	// CustomSolver names the type of the caller's solver, if there is one.
	CustomSolver string `json:"custom_solver,omitempty"`
}

func solverSettings(o decompose.Options, window int) SolverSettings {
	sum := ""
	if o.CustomPenalty != nil {
		// A penalty with a table of weights need not know indices that a solve cannot reach.
		rank := background.Columns
		for _, limit := range []int{window, o.Rank, o.MaxRank} {
			if limit > 0 {
				rank = min(rank, limit)
			}
		}
		sum = penaltySum(o.CustomPenalty, rank)
	}
	settings := SolverSettings{MaxRank: &o.MaxRank, OutlierShare: &o.OutlierShare, SampleShare: &o.SampleShare, CustomPenalty: &sum}
	if o.CustomSolver != nil {
		settings.CustomSolver = fmt.Sprintf("%T", o.CustomSolver)
	}
	return settings
}

// penaltySum identifies a penalty by samples of its curve, since code cannot be
// stored. They are rounded, as processors differ in the last digits.
func penaltySum(penalty decompose.Penalty, rank int) string {
	const smallest, largest = 1e-4, 1e7 // beyond any singular value that matters in 8-bit video
	sum := crc32.NewIEEE()
	for i := range rank {
		for x := smallest; x < largest; x *= 2 {
			fmt.Fprintf(sum, "%.6g %.6g ", penalty.Value(i, x), penalty.Slope(i, x))
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}
