package decompose_test

import (
	"testing"

	"github.com/bgsplit/bgsplit/decompose"
)

func TestEveryMethodRecoversASquareMatrix(t *testing.T) {
	m, l := planted{rows: 500, cols: 500, rank: 5, outliers: 0.05}.build()
	for _, method := range decompose.MethodNames() {
		r, err := decompose.Solve(t.Context(), m, decompose.Options{Method: method})
		if err != nil {
			t.Fatal(err)
		}
		if e := relativeError(r.L(), l); e > 1e-5 || r.Rank() != 5 || !r.Converged() {
			t.Errorf("%s: error %.1e, rank %d, %v", method, e, r.Rank(), r.Stop)
		}
	}
}
