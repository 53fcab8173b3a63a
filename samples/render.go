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
	posts   *layer // nil if there are none
	surf    surf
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
	r.surf, r.scenery[0] = d.surf(), r.paintScenery(sceneryDice)
	if scene.Posts > 0 {
		r.posts = d.posts(r.scenery[0].width, r.scenery[0].height, scene.Posts*r.scenery[0].width/scene.Width, r.saturation)
	}
	if scene.CutAt > 0 {
		r.scenery[1] = r.paintScenery(otherSceneryDice)
	}
	return r
}

// paintScenery covers all that the camera will see, with frame 0's view in the middle.
func (r *Renderer) paintScenery(stream int) *layer {
	d := newDice(r.Seed, stream)
	widest := max(math.Pow(1+r.Camera.Zoom, -float64(r.Frames)), 1)
	margin := 2 * int(math.Ceil(4*r.Camera.Jitter+2*r.Camera.Wobble))
	sweep := func(speed float64) int { return 2 * int(math.Abs(speed)*(1+r.Camera.Parallax)*float64(r.Frames)) }
	l := d.scenery(int(float64(r.Width)*widest)+margin+sweep(r.Camera.Pan), int(float64(r.Height)*widest)+margin+sweep(r.Camera.Tilt), r.saturation)
	left, top := float64(l.width-r.Width)/2, float64(l.height-r.Height)/2
	for at, floor := 0, l.pix[0]; r.Bare > 0 && at < len(l.pix); at++ {
		l.pix[at] = l.pix[at].toward(floor, float32(r.Bare))
	}
	if r.Rough > 0 {
		d.roughen(l, r.Rough)
	}
	if r.Weather.Sway > 0 {
		d.foliage(l, func(x, y float64) float32 { return r.leafiness(x-left, y-top) }, r.saturation)
	}
	if r.Weather.Ripple > 0 && r.lake {
		w, h := float64(l.width), float64(l.height)
		water := d.material(d.tint(r.saturation).toward(colour{150, 140, 120, 1}, 0.5), r.saturation)
		if r.Weather.Surf+r.Weather.Glints > 0 {
			water.patternX = 0 // open sea has no pattern of its own
		}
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
	hand := func(axis float64) float64 {
		return r.Camera.Wobble * float64(noise(float64(frame)/r.swaySize/2, r.shift+axis))
	}
	v.x, v.y, v.turn = v.x+hand(0), v.y+hand(7)+r.Camera.Tilt*float64(frame), v.turn+hand(14)/800

	s := stage{r.drawScenery(frame, v), make([]byte, r.Width*r.Height), v}
	s.blur(min(r.Camera.Pan*r.Camera.Pan/100, 2), 0)
	r.drawObjects(s, frame)
	r.drawPosts(s)
	r.illuminate(s.layer, frame)
	r.drawRain(s.layer, d)
	r.drawWeb(s.layer, frame)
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
			// The ground is nearer towards the bottom of the picture.
			x += (v.x - v.centreX) * r.Camera.Parallax * max(y-r.waterline, 0) / float64(r.Height)
			c := scenery.at(x+left, y+top)
			if r.Weather.Ripple > 0 && y > r.waterline && (r.lake || r.leafiness(y, x) > 0.5) {
				c = r.water(c, x, y, t)
			}
			l.pix[row*r.Width+column] = c
		}
	}
	return l
}

// drawPosts draws what is nearest, which hides objects too.
func (r *Renderer) drawPosts(s stage) {
	if r.posts == nil {
		return
	}
	left, top := float64(r.posts.width-r.Width)/2+(s.x-s.centreX)*r.Camera.Parallax, float64(r.posts.height-r.Height)/2
	for at := range s.pix {
		x, y := s.toScene(at%s.width, at/s.width)
		s.cover(at, r.posts.at(x+left, y+top), Background)
	}
}
