package mask

import "testing"

func TestStoredWeightsFitTheNetworkAndSayHowTheyWereMade(t *testing.T) {
	for camera := range cameras {
		if _, recipe, err := camera.Stored(); err != nil || len(recipe.Rounds) == 0 {
			t.Errorf("%v: rounds are %q, and the error is %v", camera, recipe.Rounds, err)
		}
	}
}
