package cli

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestPrinterWaitsForASlowReaderButNotForAStalledOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, fail := context.WithCancelCause(t.Context())
		p, written := newPrinter(t.Context(), fail), 0
		for range 2 * queuedLines {
			p.print(func() error {
				time.Sleep(stallLimit / 2)
				written++
				return nil
			})
		}
		for range 2 * queuedLines {
			p.print(func() error {
				<-t.Context().Done()
				return nil
			})
		}
		if err := p.close(); written != 2*queuedLines || !errors.Is(err, errStalled) || !errors.Is(context.Cause(ctx), errStalled) {
			t.Errorf("%d lines were written, then %v and %v", written, err, context.Cause(ctx))
		}
	})
}
