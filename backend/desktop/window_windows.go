package desktop

import "context"

// unbury has nothing left to do: showing a window also restores and raises it.
func unbury(context.Context) {}
