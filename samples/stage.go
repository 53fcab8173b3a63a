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

// A figure is an object at one moment.
type figure struct {
	Object
	sprite
	x, y, size float64
	// step counts its strides.
	step float64
}

func (r *Renderer) drawObjects(s stage, frame int) {
	var near []figure
	for i, o := range r.Objects {
		f := figure{Object: o, size: math.Exp(o.Growth * o.moved(frame)), step: o.moved(frame)/6 + float64(frame)/60 + o.X}
		f.x, f.y = o.position(frame)
		reach := (3 + o.Wake) * f.size * float64(max(o.Width, o.Height)+o.Cast.Penumbra)
		if frame < o.From || math.Abs(f.x-s.x) > reach+s.centreX*s.scale || math.Abs(f.y-s.y) > reach+s.centreY*s.scale {
			delete(r.sprites, i)
			continue
		}
		if _, ok := r.sprites[i]; !ok {
			scenery := r.scenery[0]
			x, y := o.position((o.From + r.Frames) / 2)
			behind := scenery.at(x+float64(scenery.width-r.Width)/2, y+float64(scenery.height-r.Height)/2)
			r.sprites[i] = newDice(r.Seed, objectDice+i).sprite(o, scenery, behind, r.saturation)
		}
		f.sprite = r.sprites[i]
		near = append(near, f)
		s.shade(f)
		s.churn(f, frame)
	}
	for _, f := range near {
		if !f.Unseen {
			s.place(f)
		}
	}
}

func (s stage) place(f figure) {
	middleX, middleY := float64(f.body.width)/2, float64(f.body.height)/2
	s.within(f.x, f.y, middleX*f.size, middleY*f.size, func(at int, dx, dy float64) {
		dx, dy = dx/f.size, dy/f.size
		if f.Gait > 0 { // legs swing most, and against each other
			swing := f.Gait * float64(f.Width) * (0.3 + max(dy/middleY, 0))
			dx += swing * float64(noise(dx/middleX*1.5+f.step, dy/middleY-f.step))
		}
		s.cover(at, f.body.at(middleX+dx, middleY+dy), Foreground)
	})
}

// cover lays a colour over a pixel, which takes the label if it is mostly hidden.
func (s stage) cover(at int, c colour, label byte) {
	if s.pix[at] = s.pix[at].times(1 - c.opacity).plus(c); c.opacity >= 0.5 {
		s.truth[at] = label
	}
}

// churn draws the foam behind a boat, which stays where it was made.
func (s stage) churn(f figure, frame int) {
	if f.Wake == 0 {
		return
	}
	length, height := f.Wake*float64(f.Width)*f.size, float64(f.Height)*f.size
	x, y := f.x-math.Copysign(length/2, f.DX), f.y+0.4*height
	s.within(x, y, length/2, height, func(at int, dx, dy float64) {
		age := 0.5 - dx/math.Copysign(length, f.DX)
		froth := noise((x+dx)/5+float64(frame)/9, (y+dy)/1.7) + 0.6*noise((x+dx)/15, (y+dy)/4+float64(frame)/8)
		foam := ramp(float32(2-age-math.Abs(dy)/height/(0.1+0.15*age)) + 0.6*froth)
		s.pix[at] = s.pix[at].toward(colour{245, 245, 245, 1}, foam*ramp(float32(3*(1-age)))*ramp(float32(12*age)))
	})
}

// shade draws the reflection and the shadow of an object.
func (s stage) shade(f figure) {
	x, y, cast, height, shrink := f.x, f.y, f.Cast, f.size*float64(f.Height), f.size*float64(f.Cast.Penumbra+1)
	middleX, middleY := f.size*float64(f.body.width)/2, f.size*float64(f.body.height)/2
	silhouette := func(dx, dy float64) colour {
		return f.silhouette.at((middleX+dx+0.5)/shrink+silhouetteMargin-0.5, (middleY+dy+0.5)/shrink+silhouetteMargin-0.5)
	}
	if cast.Reflection > 0 {
		s.within(x, y+height, middleX, height/2, func(at int, dx, dy float64) {
			c := silhouette(dx, -dy).times(float32(cast.Reflection * (0.6 - dy/height)))
			s.pix[at] = s.pix[at].times(1 - c.opacity).plus(c)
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
		cover := silhouette(across/thickness, -along/length).opacity
		if cast.Beneath > 0 && f.Shape == Vehicle {
			dx, dy = dx+x-objectX-height*cast.Beneath*alongX/length, dy+y-objectY-height*cast.Beneath
			cover = max(cover, silhouette(dx, dy).opacity*float32(min(max(dy+1, 0), 1)))
		}
		lost := cover * float32(cast.Depth)
		s.pix[at] = s.pix[at].filtered(max(1-lost*float32(1-cast.Blue), 0), 1-lost, max(1-lost*float32(1+cast.Blue/2), 0))
		if cover >= 0.5 && cast.Depth > 0 {
			s.truth[at] = Shadow
		}
	})
}
