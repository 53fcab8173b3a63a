package bench

import "github.com/bgsplit/bgsplit/metrics"

// formatVersion numbers the layout of scores.json and scores.csv.
const formatVersion = 1

// Scores is the outcome of a benchmark, as scores.json holds it.
type Scores struct {
	Version int            `json:"version"`
	Dataset string         `json:"dataset"`
	Methods []MethodScores `json:"methods"`

	trials []*Trial
}

// MethodScores is one method's table.
type MethodScores struct {
	Method     string `json:"method"`
	Overall    Row    `json:"overall"`
	Categories []Row  `json:"categories"`
	Videos     []Row  `json:"videos"`
}

// A Row is a video, the mean of a category's videos, or the mean of the categories.
type Row struct {
	Category string `json:"category,omitempty"`
	Video    string `json:"video,omitempty"`
	// Scored and Failed count videos. The figures cover the scored ones alone,
	// and are nil if there are none.
	Scored int `json:"videos_scored"`
	Failed int `json:"videos_failed"`
	*metrics.Figures
	// Counts is for videos alone, since the means do not come from sums.
	*metrics.Counts
	ScoredFrames int     `json:"scored_frames"`
	Frames       int     `json:"frames"`
	Seconds      float64 `json:"seconds"`
	FPS          float64 `json:"fps"`
	Settings     any     `json:"settings,omitempty"`
	Error        string  `json:"error,omitempty"`
}

func summarise(b Benchmark, trials []*Trial) *Scores {
	s := &Scores{Version: formatVersion, Dataset: b.Dataset, trials: trials}
	for _, method := range b.Methods {
		m := MethodScores{Method: method.Name}
		for _, trial := range trials {
			if trial.Method == method.Name {
				m.Videos = append(m.Videos, trial.row())
			}
		}
		for i, video := range m.Videos {
			if i == 0 || video.Category != m.Videos[i-1].Category {
				m.Categories = append(m.Categories, mean(video.Category, m.videosOf(video.Category)))
			}
		}
		m.Overall = mean("", m.Categories)
		s.Methods = append(s.Methods, m)
	}
	return s
}

func (t *Trial) row() Row {
	row := Row{Category: t.Video.Category, Video: t.Video.Name}
	if t.Err != nil {
		row.Failed, row.Error = 1, t.Err.Error()
		return row
	}
	row.Scored, row.Figures, row.Counts = 1, new(t.score.Figures()), &t.score.Counts
	row.ScoredFrames, row.Frames, row.Seconds = len(t.score.Frames), t.run.Frames, t.elapsed.Seconds()
	row.FPS, row.Settings = row.speed(), t.run.Settings
	return row
}

func mean(category string, rows []Row) Row {
	total := Row{Category: category}
	var figures []metrics.Figures
	for _, row := range rows {
		total.Scored += row.Scored
		total.Failed += row.Failed
		total.ScoredFrames += row.ScoredFrames
		total.Frames += row.Frames
		total.Seconds += row.Seconds
		if row.Figures != nil {
			figures = append(figures, *row.Figures)
		}
	}
	if figures != nil {
		total.Figures, total.FPS = new(metrics.Mean(figures)), total.speed()
	}
	return total
}

// speed is 0 for masks that another program has made.
func (r Row) speed() float64 {
	if r.Seconds == 0 {
		return 0
	}
	return float64(r.Frames) / r.Seconds
}

func (m MethodScores) videosOf(category string) (videos []Row) {
	for _, video := range m.Videos {
		if video.Category == category {
			videos = append(videos, video)
		}
	}
	return videos
}

// Rows lists each category above its videos, and the overall mean last. Every
// method has the same rows.
func (m MethodScores) Rows() (rows []Row) {
	for _, category := range m.Categories {
		rows = append(append(rows, category), m.videosOf(category.Category)...)
	}
	return append(rows, m.Overall)
}

// Level is "video", "category" or "overall".
func (r Row) Level() string {
	switch {
	case r.Video != "":
		return "video"
	case r.Category != "":
		return "category"
	}
	return "overall"
}
