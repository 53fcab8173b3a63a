package samples

import "math"

// Separate streams of randomness, so that one effect does not reseed another.
const (
	sceneryDice = iota + 1
	otherSceneryDice
	styleDice
	randomSceneDice
	objectDice = 1 << 20
	frameDice  = 2 << 20
)

// A Renderer draws the frames of a Scene, in any order. It serves one
// goroutine.
type Renderer struct {
	Scene
	saturation float64
	// shift picks this scene's part of the smooth noise.
	shift               float64
	swaySize, swayCover float64
	waveSize, waterline float64
	// lake says that the water is one sheet, and not fountains and puddles.
	lake    bool
	scenery [2]*layer
	sprites map[int]sprite
}

// NewRenderer prepares a scene, which must be at least 2 pixels each way.
func NewRenderer(scene Scene) *Renderer {
	d := newDice(scene.Seed, styleDice)
	r := &Renderer{
		Scene: scene, saturation: d.scale(0.25, 1.2), shift: d.between(0, 256),
		swaySize: d.scale(4, 40), swayCover: d.between(-0.4, 0.6) - d.maybe(0.1, 3),
		waveSize: d.scale(0.8, 4), waterline: d.between(0, 0.7) * float64(scene.Height),
		lake:    d.chance(0.7),
		sprites: map[int]sprite{},
	}
	r.scenery[0] = r.paintScenery(sceneryDice)
	if scene.CutAt > 0 {
		r.scenery[1] = r.paintScenery(otherSceneryDice)
	}
	return r
}

// paintScenery covers all that the camera will see, with frame 0's view in the middle.
func (r *Renderer) paintScenery(stream int) *layer {
	d := newDice(r.Seed, stream)
	widest := max(math.Pow(1+r.Camera.Zoom, -float64(r.Frames)), 1)
	margin := 2 * int(math.Ceil(4*r.Camera.Jitter))
	sweep := 2 * int(math.Abs(r.Camera.Pan)*float64(r.Frames))
	l := d.scenery(int(float64(r.Width)*widest)+margin+sweep, int(float64(r.Height)*widest)+margin, r.saturation)
	left, top := float64(l.width-r.Width)/2, float64(l.height-r.Height)/2
	if r.Weather.Sway > 0 {
		d.foliage(l, func(x, y float64) float32 { return r.leafiness(x-left, y-top) }, r.saturation)
	}
	if r.Weather.Ripple > 0 && r.lake {
		w, h := float64(l.width), float64(l.height)
		water := d.material(d.tint(r.saturation).toward(colour{150, 140, 120, 1}, 0.5), r.saturation)
		l.paint(patch{x: w / 2, y: top + r.waterline + h, halfWidth: w, halfHeight: h}, water)
	}
	return l
}

// leafiness is 1 among swaying leaves and 0 away from them.
func (r *Renderer) leafiness(x, y float64) float32 {
	return min(max(4*(noise(x/70+r.shift, y/70)-float32(r.swayCover)), 0), 1)
}

// A view maps picture coordinates to the scene's, in which objects are placed.
type view struct{ centreX, centreY, x, y, scale, turn float64 }

func (v view) toScene(column, row int) (x, y float64) {
	x, y = (float64(column)-v.centreX)*v.scale, (float64(row)-v.centreY)*v.scale
	return v.x + x - v.turn*y, v.y + y + v.turn*x
}

// Frame draws one frame as rows of blue, green and red bytes, with one truth
// value a pixel.
func (r *Renderer) Frame(frame int) (pix, truth []byte) {
	d := newDice(r.Seed, frameDice+frame)
	shake := r.Camera.Jitter * d.scale(0.4, 1.8)
	v := view{centreX: float64(r.Width) / 2, centreY: float64(r.Height) / 2}
	v.x = v.centreX + r.Camera.Pan*float64(frame) + shake*d.NormFloat64()
	v.y = v.centreY + shake*d.NormFloat64()
	v.scale, v.turn = math.Pow(1+r.Camera.Zoom, -float64(frame)), shake*d.NormFloat64()/400

	s := stage{r.drawScenery(frame, v), make([]byte, r.Width*r.Height), v}
	r.drawObjects(s, frame)
	r.drawRain(s.layer, d)
	r.illuminate(s.layer, frame)
	soft, smear := r.Camera.Softness/2, min(shake, 1.5)
	s.blur(soft+smear*d.ExpFloat64()*0.7, soft+smear*d.ExpFloat64()*0.7)
	return r.record(s.layer, frame, d), s.truth
}

func (r *Renderer) drawScenery(frame int, v view) *layer {
	scenery := r.scenery[0]
	if r.CutAt > 0 && frame >= r.CutAt {
		scenery = r.scenery[1]
	}
	left, top := float64(scenery.width-r.Width)/2, float64(scenery.height-r.Height)/2
	t := float64(frame)
	gust := r.Weather.Sway * math.Exp(0.6*float64(noise(t/20, r.shift)))
	l := newLayer(r.Width, r.Height)
	for row := range r.Height {
		for column := range r.Width {
			x, y := v.toScene(column, row)
			if gust > 0 {
				if reach := gust * float64(r.leafiness(x, y)); reach > 0 {
					u, w := x/r.swaySize, y/r.swaySize
					x, y = x+reach*float64(noise(u+t/5, w)), y+0.6*reach*float64(noise(u+50, w+t/6))
				}
			}
			c := scenery.at(x+left, y+top)
			if r.Weather.Ripple > 0 && y > r.waterline && (r.lake || r.leafiness(y, x) > 0.5) {
				c = c.times(r.wave(x, y, t))
			}
			l.pix[row*r.Width+column] = c
		}
	}
	return l
}

// wave is the water's relative brightness: two trains of ripples on a swell.
func (r *Renderer) wave(x, y, t float64) float32 {
	u, w := x/(5*r.waveSize), y/r.waveSize
	height := noise(u+t/9, w+t/4) + noise(u/2-t/7+90, w/2+t/5) + 0.4*noise(u/6+t/15, w/6+40)
	if r.shift > 128 {
		height = -0.6 * height * max(height, 0.5) // dark troughs
	}
	return max(1+float32(r.Weather.Ripple)*height, 0.1)
}

// drawRain draws streaks, which in some scenes are as short and wide as snow.
func (r *Renderer) drawRain(l *layer, d dice) {
	length := 0.7 + float64(int(r.shift)%8)
	for range int(r.Weather.Rain * float64(len(l.pix)) / 10000) {
		size := d.scale(0.6, 1.6)
		drop := patch{d.between(0, float64(l.width)), d.between(0, float64(l.height)), size * max(1/length, 0.4), size * length, r.shift/400 - 0.3, 1, 0}
		behind := l.at(drop.x, drop.y)
		l.paint(drop, material{base: behind.toward(colour{230, 230, 230, 1}, float32(d.scale(0.05, 0.6))), broad: 1, fine: 1})
	}
}

func (r *Renderer) illuminate(l *layer, frame int) {
	change := r.Light.Drift * float64(frame) / float64(r.Frames)
	if frame >= r.Light.StepAt {
		change += r.Light.Step
	}
	if change == 0 && r.Light.Clouds == 0 {
		return
	}
	for row := range l.height {
		for column := range l.width {
			x, y := float64(column), float64(row)
			gain := 1 + float32(change)*(1+float32(r.Light.Uneven)*noise(x/120+r.shift, y/120+9))
			if r.Light.Clouds > 0 {
				gain *= 1 - float32(r.Light.Clouds)*max(noise(x/60+float64(frame)/30, y/40+r.shift), -0.3)
			}
			pixel := &l.pix[row*l.width+column]
			*pixel = pixel.times(max(gain, 0.1))
		}
	}
}
