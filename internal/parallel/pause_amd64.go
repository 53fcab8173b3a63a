package parallel

// pause leaves a core's resources to its other hardware thread for a moment.
func pause()
