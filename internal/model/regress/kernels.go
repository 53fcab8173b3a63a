package regress

//go:generate go run -C ../../vec/gen . $PWD

//vec:kernel
func multiplyGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}
