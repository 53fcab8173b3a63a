// Package memory tells how much memory the process may still take. Go cannot
// recover from a failed allocation, so work that is too large is refused first.
package memory

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Room is the least of what the machine, the container and ulimit allow, in bytes.
func Room() int64 {
	room := uint64(math.MaxInt64)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if bytes, err := limit(); err == nil { // an error means that there is no such limit
			room = min(room, bytes)
		}
	}
	return int64(room)
}
