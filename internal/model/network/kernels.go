package network

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

// doubleRowGo adds each value of coarse to a block of 2 x 2 in two fine rows.
//
//vec:kernel
func doubleRowGo(upper, lower, fineUpper, fineLower, coarse []float32, scale float32) {
	for i := range coarse {
		value := scale * coarse[i]
		upper[2*i], upper[2*i+1] = fineUpper[2*i]+value, fineUpper[2*i+1]+value
		lower[2*i], lower[2*i+1] = fineLower[2*i]+value, fineLower[2*i+1]+value
	}
}

//vec:kernel
func unzipGo(even, odd, row []float32) {
	for i := range even {
		even[i] = row[2*i]
		odd[i] = row[2*i+1]
	}
}

//vec:kernel
func zipGo(row, even, odd []float32, offset float32) {
	for i := range even {
		row[2*i], row[2*i+1] = even[i]+offset, odd[i]+offset
	}
}

//vec:kernel
func addScaledGo(dst, src []float32, scale float32) {
	for i := range dst {
		dst[i] += scale * src[i]
	}
}

//vec:kernel
func gateGo(gradient, output []float32) {
	for i := range gradient {
		gradient[i] = vec.If(output[i] > 0, gradient[i], 0)
	}
}
