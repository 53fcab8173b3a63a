# `make demo` and `make test` work on a fresh machine that has Go and a C compiler.

PREFIX ?= /usr/local
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GENERATOR := internal/vec/gen
REPEATS ?= 3
PACKAGES ?= ./...
# The newest OpenCV 4, and the newest FFmpeg that conda-forge builds it with.
NEWEST := 'libopencv=4.13.*=headless*' 'ffmpeg=8.1.*=gpl*'
NEWEST_DIR ?= $(CURDIR)/out/newest

# customenv drops gocv's linker flags, which name every OpenCV library. Where
# the linker keeps unused ones, they would all be loaded at each start.
TAGS := gocv_specific_modules,gocv_videoio,customenv
OPENCV := core imgproc imgcodecs videoio
ifeq ($(shell uname),Darwin)
export PKG_CONFIG_PATH := $(shell brew --prefix)/opt/opencv@4/lib/pkgconfig:$(PKG_CONFIG_PATH)
PYTHON ?= python3
endif
# The one that the system's OpenCV and NumPy are installed for.
export PYTHON ?= /usr/bin/python3
# Expanded in each recipe, since pkg-config knows OpenCV only after set-up.
CGO = CGO_ENABLED=1 CGO_CPPFLAGS="$$(pkg-config --cflags opencv4)" CGO_CXXFLAGS="-O2 -std=c++11 -DNDEBUG" \
	CGO_LDFLAGS="$$(pkg-config --libs-only-L opencv4) $(OPENCV:%=-lopencv_%) $(LDFLAGS)"

.PHONY: build demo test test-leaks test-race test-newest test-wheel bench install package wheel generate lint portable

build:
	@scripts/setup.sh build
	$(CGO) go build -tags $(TAGS) -o bin/bgsplit .

demo: build
	rm -rf out/demo
	go run ./samples/generate -o out/demo/scene demo
	bin/bgsplit run out/demo/scene/input -o out/demo/result --save masks,stills,events,report,background,foreground,overlay
	bin/bgsplit score out/demo/result/masks out/demo/scene
	@echo
	@echo "The input is in out/demo/scene/input, and the results are in out/demo/result:"
	@echo "open report.html, play overlay.mp4, background.mp4 and foreground.mp4, or look in masks/ and stills/."

test:
	@scripts/setup.sh build test
	$(CGO) go test -tags $(TAGS) $(PACKAGES)
	go test -C $(GENERATOR) ./...

# Go's collector does not free OpenCV's pictures; with matprofile, gocv counts them.
test-leaks:
	@scripts/setup.sh build test
	$(CGO) go test -tags $(TAGS),matprofile -run TestNoMatIsLeaked ./pipeline

# The packages in which goroutines share work. Of the numerical ones, which the
# detector slows most, only the tests that vary the number of cores.
test-race:
	@scripts/setup.sh build test
	$(CGO) go test -tags $(TAGS) -race ./frames ./internal/job/... ./internal/parallel ./internal/video/relay ./metrics ./pipeline
	go test -race -run 'Cores|Threads|Share|ExactResumes' ./decompose ./pipeline/subtract

test-newest:
	test -x "$(NEWEST_DIR)/bin/ffmpeg" || micromamba create -q -y -p "$(NEWEST_DIR)" -c conda-forge $(NEWEST)
	PATH="$(NEWEST_DIR)/bin:$$PATH" PKG_CONFIG_PATH="$(NEWEST_DIR)/lib/pkgconfig" \
		$(MAKE) test LDFLAGS="-Wl,-rpath,$(NEWEST_DIR)/lib"

# make bench [SECTIONS="run decompose"] [REPEATS=5] [VIDEOS="a.mp4 b.avi"] [DATASET=dir]
bench: build wheel
	@scripts/setup.sh bench
	@$(CGO) go build -tags $(TAGS) -o out/speed/ ./internal/tools/speed/floor
	@CGO_ENABLED=0 go build -o out/speed/ ./internal/tools/speed ./internal/tools/speed/apply ./internal/tools/speed/solve
	@"$(PYTHON)" -m zipfile -e out/wheel/*.whl out/speed/python
	@PYTHONPATH=out/speed/python out/speed/speed -python "$(PYTHON)" -sections "$(SECTIONS)" -repeats "$(REPEATS)" -dataset "$(DATASET)" $(VIDEOS)

# Builds as the user, and asks for root only to copy.
install: build
	@scripts/install.sh bin/bgsplit "$(DESTDIR)$(PREFIX)/bin"

package: build
	@scripts/setup.sh package
	$(CGO) scripts/package.sh bin/bgsplit $(TAGS) out/package

wheel:
	@scripts/setup.sh wheel
	@rm -rf out/wheel
	scripts/wheel.sh out/wheel

# The environment borrows only the system's NumPy, so that no index is needed.
test-wheel: wheel
	"$(PYTHON)" -m venv --clear --system-site-packages out/venv
	out/venv/bin/pip install --quiet --no-index out/wheel/*.whl
	out/venv/bin/python -B -m unittest discover -s python/tests

generate:
	@scripts/setup.sh build
	$(CGO) go generate -tags $(TAGS) ./...

lint:
	@scripts/setup.sh build lint
	GOBIN="$(CURDIR)/bin" go install $(LINTER)
	$(CGO) go vet -tags $(TAGS) ./...
	go vet -C $(GENERATOR) ./...
	$(CGO) bin/golangci-lint run --build-tags $(TAGS)
	cd $(GENERATOR) && "$(CURDIR)/bin/golangci-lint" run
	shellcheck .ci/run scripts/*.sh
	flake8 && mypy --python-executable "$(PYTHON)"

# These packages promise to build without cgo, on any processor; and no public one brings in Temporal.
portable:
	CGO_ENABLED=0 GOARCH=arm64 go vet ./decompose/... ./metrics/... ./pipeline/subtract/... ./samples/...
	! go list -tags $(TAGS) -deps ./decompose ./frames ./metrics ./pipeline ./samples | grep go.temporal.io
