// Package samples generates seeded surveillance scenes whose true foreground
// is known exactly. The demo and the tests run on them, and the mask network
// is fitted to them.
package samples

// Truth values, as in CDnet.
const (
	Background = 0
	Shadow     = 50
	Foreground = 255
)

// A Scene describes a video. The same Scene always gives the same frames.
// Lengths are in pixels, times in frames counted from 0, and levels run from
// 0 to 255. A zero field switches its effect off.
type Scene struct {
	Width, Height, Frames int
	// Seed picks the scenery, the objects' looks and all noise.
	Seed    uint64
	Objects []Object
	Light   Light
	Weather Weather
	Camera  Camera
	// Rough is the contrast of grass, gravel and bark on the scenery.
	Rough float64
	// Bare is the share of the scenery's contrast that is lost, towards an empty floor.
	Bare float64
	// Posts is the number of poles and branches that stand before the objects.
	Posts int
	// CutAt is the frame from which other scenery is shown.
	CutAt int
}

// Shape is the kind of outline that an object has.
type Shape int

// The shapes.
const (
	Person Shape = iota
	Vehicle
	Lump
	Animal
)

// An Object moves along a line, and may rest on the way.
type Object struct {
	Shape         Shape
	Width, Height int
	// X and Y place its centre at frame 0; DX and DY move it each frame.
	X, Y, DX, DY float64
	// It rests from frame Stop until frame Go.
	Stop, Go int
	// From is the first frame that it is in.
	From int
	// Wander is how far it strays from its line.
	Wander float64
	// Growth is its relative change of size each frame, as it comes nearer.
	Growth float64
	// Gait is how far its limbs swing, as a share of its size.
	Gait float64
	// Plain, if above 0, is the level of all its parts.
	Plain float64
	// Faint is the share of its contrast with the scenery that is lost.
	Faint float64
	// Wake is the length of the foam that it leaves, in object widths.
	Wake float64
	// Camouflage is the share of its parts that are coloured like the scenery.
	Camouflage float64
	// Smear is the length of its motion blur.
	Smear int
	Cast  Cast
	// Unseen leaves only what it casts, as if it stood outside the picture.
	Unseen bool
}

// Cast is what an object does to the light around it.
type Cast struct {
	// Depth is the share of light that its shadow takes; below 0 it is a glow.
	Depth float64
	// DX and DY lead from the object's foot to the shadow of its top, in
	// object heights.
	DX, DY float64
	// Offset moves the whole shadow that way too, as onto a wall.
	Offset float64
	// Beneath is how far the deep shade under a vehicle shows below it, in
	// object heights.
	Beneath float64
	// Penumbra is the width of the shadow's edge.
	Penumbra int
	// Blue tints the shadow, as skylight does.
	Blue float64
	// Reflection is the strength of its mirror image in the floor.
	Reflection float64
}

// Light changes the whole scene's illumination.
type Light struct {
	// Drift is the relative change of brightness over the scene.
	Drift float64
	// Step is a sudden relative change at frame StepAt.
	Step   float64
	StepAt int
	// Uneven is how much of those changes varies across the picture.
	Uneven float64
	// Clouds is the depth of soft patches of shade that wander.
	Clouds float64
	// Haze is the share of the contrast that is lost to fog or to darkness.
	Haze float64
	// GreyAt is the frame from which the camera shows no colour.
	GreyAt int
	// Beam is how much the camera's own lamp then favours the middle of the picture.
	Beam float64
	Lamp Lamp
}

// A Lamp lights part of the scene.
type Lamp struct {
	// Gain is the relative change of brightness in its patch, and Glare the levels that it adds.
	Gain, Glare float64
	// X and Y place the patch at frame 0, and DX moves it each frame.
	X, Y, DX, Width, Height float64
	// Edge is the width of the patch's edge, and Dapple how much leaves and eaves break it up.
	Edge, Dapple float64
	// Blue tints it.
	Blue float64
	// It comes on at frame At, over Fade frames.
	At, Fade int
}

// Weather moves the background itself.
type Weather struct {
	// Sway is how far the leaves in part of the picture move.
	Sway float64
	// Ripple is the contrast of the waves on water in the lower part.
	Ripple float64
	// Chop makes those waves change faster, and Swell is the contrast of long ones beneath them.
	Chop, Swell float64
	// Surf is the opacity of the foam on breakers that roll over that water.
	Surf float64
	// Glints is the brightness of the sun on it.
	Glints float64
	// Web is how far a bright thread before the lens sways.
	Web float64
	// Rain is the number of streaks in each 10,000 pixels.
	Rain float64
}

// Camera holds the faults and the movement of the recording.
type Camera struct {
	// Noise and ColourNoise are the sensor's standard deviations.
	Noise, ColourNoise float64
	// Unsteady is the relative change of the noise and of the compression from
	// frame to frame, as between the key frames of a video and the rest.
	Unsteady float64
	// Flare is the level at which black is recorded.
	Flare float64
	// Softness blurs the picture; 1 is a blur three pixels wide.
	Softness float64
	// Jitter is the typical size of the shake, which also blurs.
	Jitter float64
	// Pan and Tilt move the view, and Zoom scales it, each frame.
	Pan, Tilt, Zoom float64
	// Wobble is how far a hand lets the view stray.
	Wobble float64
	// Parallax is how much faster the nearest scenery passes, when the camera itself travels.
	Parallax float64
	// Quality compresses each frame as a JPEG.
	Quality int
}

// moved counts the frames so far in which the object has not rested.
func (o Object) moved(frame int) float64 { return float64(frame - max(min(frame, o.Go)-o.Stop, 0)) }

// position is the object's centre at a frame.
func (o Object) position(frame int) (x, y float64) {
	moved := o.moved(frame)
	x, y = o.X+o.DX*moved, o.Y+o.DY*moved
	return x + o.Wander*float64(noise(moved/14, o.X)), y + o.Wander*float64(noise(moved/14, o.Y+99))
}
