package samples

import "math"

// A stage is a frame and its truth while the objects are drawn.
type stage struct {
	*layer
	truth []byte
	view
}

// within visits the pixels that may show a box of the scene, with their
// offsets from its centre.
func (s stage) within(x, y, reachX, reachY float64, visit func(at int, dx, dy float64)) {
	column, row := s.centreX+(x-s.x)/s.scale, s.centreY+(y-s.y)/s.scale
	reachX, reachY = reachX/s.scale+2, reachY/s.scale+2
	for r := max(int(row-reachY), 0); r < min(int(row+reachY), s.height); r++ {
		for c := max(int(column-reachX), 0); c < min(int(column+reachX), s.width); c++ {
			sceneX, sceneY := s.toScene(c, r)
			visit(r*s.width+c, sceneX-x, sceneY-y)
		}
	}
}

func (r *Renderer) drawObjects(s stage, frame int) {
	var near []int
	for i, o := range r.Objects {
		x, y := o.position(frame)
		reach := 3 * float64(max(o.Width, o.Height)+o.Cast.Penumbra)
		if math.Abs(x-s.x) > reach+s.centreX*s.scale || math.Abs(y-s.y) > reach+s.centreY*s.scale {
			delete(r.sprites, i)
			continue
		}
		if _, ok := r.sprites[i]; !ok {
			r.sprites[i] = newDice(r.Seed, objectDice+i).sprite(o, r.scenery[0], r.saturation)
		}
		near = append(near, i)
		s.shade(o, r.sprites[i], x, y)
	}
	for _, i := range near {
		if o := r.Objects[i]; !o.Unseen {
			x, y := o.position(frame)
			s.place(r.sprites[i].body, x, y)
		}
	}
}

func (s stage) place(body *layer, x, y float64) {
	middleX, middleY := float64(body.width)/2, float64(body.height)/2
	s.within(x, y, middleX, middleY, func(at int, dx, dy float64) {
		c := body.at(middleX+dx, middleY+dy)
		s.pix[at] = s.pix[at].times(1 - c[3]).plus(c)
		if c[3] >= 0.5 {
			s.truth[at] = Foreground
		}
	})
}

// shade draws the reflection and the shadow of an object centred on x, y.
func (s stage) shade(o Object, picture sprite, x, y float64) {
	cast, height, shrink := o.Cast, float64(o.Height), float64(o.Cast.Penumbra+1)
	middleX, middleY := float64(picture.body.width)/2, float64(picture.body.height)/2
	silhouette := func(dx, dy float64) colour {
		return picture.silhouette.at((middleX+dx+0.5)/shrink+silhouetteMargin-0.5, (middleY+dy+0.5)/shrink+silhouetteMargin-0.5)
	}
	if cast.Reflection > 0 {
		s.within(x, y+height, middleX, height/2, func(at int, dx, dy float64) {
			c := silhouette(dx, -dy).times(float32(cast.Reflection * (0.6 - dy/height)))
			s.pix[at] = s.pix[at].times(1 - c[3]).plus(c)
		})
	}
	if cast.Depth == 0 {
		return
	}
	// The silhouette is laid from the object's foot along the cast, and keeps
	// some thickness when that runs sideways.
	alongX, alongY := cast.DX, cast.DY
	length := math.Hypot(alongX, alongY) + 1e-3
	thickness := 1 - 0.55*math.Abs(alongX)/length
	objectX, objectY := x, y
	x, y = x+height*alongX*(0.4+cast.Offset), y+height*(0.4+alongY*(0.4+cast.Offset))
	reach := max(middleX, middleY*length) + 2*shrink + height*cast.Beneath
	s.within(x, y, reach, reach, func(at int, dx, dy float64) {
		along, across := (dx*alongX+dy*alongY)/length, (dx*alongY-dy*alongX)/length
		cover := silhouette(across/thickness, -along/length)[3]
		if cast.Beneath > 0 && o.Shape == Vehicle {
			dx, dy = dx+x-objectX-height*cast.Beneath*alongX/length, dy+y-objectY-height*cast.Beneath
			cover = max(cover, silhouette(dx, dy)[3]*float32(min(max(dy+1, 0), 1)))
		}
		lost := cover * float32(cast.Depth)
		s.pix[at][0] *= max(1-lost*float32(1-cast.Blue), 0)
		s.pix[at][1] *= 1 - lost
		s.pix[at][2] *= max(1-lost*float32(1+cast.Blue/2), 0)
		if cover >= 0.5 && cast.Depth > 0 {
			s.truth[at] = Shadow
		}
	})
}
