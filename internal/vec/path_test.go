package vec

import "testing"

func TestCapOnlyLowersThePath(t *testing.T) {
	for name, want := range map[string]Level{"": AVX2, "go": Go, "avx2": AVX2, "avx512": AVX2} {
		if got, err := capped(AVX2, name); got != want || err != nil {
			t.Errorf("%q gives %v, %v; want %v", name, got, err, want)
		}
	}
	if _, err := capped(AVX2, "sse"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestEachPathVisitsAllAndRestores(t *testing.T) {
	before, next := Path(), Go
	for level := range EachPath() {
		if level != next || Path() != next {
			t.Errorf("got %v with path %v, want %v", level, Path(), next)
		}
		next++
	}
	if next != supported()+1 || Path() != before {
		t.Errorf("stopped before level %d, with path %v", next, Path())
	}
}
