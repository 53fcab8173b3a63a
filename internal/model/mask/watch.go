package mask

import (
	"context"

	"github.com/bgsplit/bgsplit/internal/model/align"
)

// A Watcher is shown each view that the running engine has classified, with the
// frame's index and the pose from the view to it. That is how examples are gathered for fitting.
type Watcher func(index int, v *View, pose align.Pose)

type watcherKey struct{}

// WithWatcher gives a context in which the engine calls a Watcher.
func WithWatcher(ctx context.Context, watch Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

// WatcherOf is nil for most contexts.
func WatcherOf(ctx context.Context) Watcher {
	watch, _ := ctx.Value(watcherKey{}).(Watcher)
	return watch
}
