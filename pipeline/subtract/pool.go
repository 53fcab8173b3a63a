package subtract

import "sync"

// A pool recycles large values, the most recently used first.
type pool[T any] struct{ spare sync.Pool }

func (p *pool[T]) get(create func() *T) *T {
	if value, ok := p.spare.Get().(*T); ok {
		return value
	}
	return create()
}

// put takes a value, if there is one, from its holder.
func (p *pool[T]) put(holder **T) {
	if *holder != nil {
		p.spare.Put(*holder)
		*holder = nil
	}
}
