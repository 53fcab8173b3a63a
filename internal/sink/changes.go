package sink

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/store/journal"
)

// A changeRecord lies among the events in a journal. Their records are bare,
// as the first release wrote them, so only this one begins with changePrefix.
type changeRecord struct{ Change events.Change }

const changePrefix = `{"Change":`

// appendChanges adds the changes that have just ended to the journal.
func (g *growing) appendChanges(u events.Update) {
	for _, notice := range u.Changes {
		if notice.Ended {
			g.appendJSON(changeRecord{notice.Change})
		}
	}
}

// eventsAndChanges reads the closed journal as two lists.
func (g *growing) eventsAndChanges() (eventRecords iter.Seq2[[]byte, error], changes iter.Seq2[events.Change, error]) {
	records := func(ofChanges bool) iter.Seq2[[]byte, error] {
		return func(yield func([]byte, error) bool) {
			for record, err := range g.Records() {
				wanted := err != nil || bytes.HasPrefix(record, []byte(changePrefix)) == ofChanges
				if wanted && !yield(record, err) {
					return
				}
			}
		}
	}
	return records(false), journal.Decode(records(true), func(record []byte, c *events.Change) error {
		var saved changeRecord
		err := json.Unmarshal(record, &saved)
		*c = saved.Change
		return err
	})
}
