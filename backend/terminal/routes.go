package terminal

import (
	"net/http"
	"strconv"

	"dogwatch/backend/ipc"
)

func (h *host) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+root+"/watch/{pid}", func(w http.ResponseWriter, r *http.Request) {
		pid, _ := strconv.Atoi(r.PathValue("pid"))
		ipc.Stream(w, h.watch(r.Context(), pid))
	})
	mux.Handle("POST "+root+"/farewell", ipc.Handle(func(*http.Request, ipc.None) (ipc.None, error) {
		h.update(func() { h.farewell = true })
		return ipc.None{}, nil
	}))
	mux.Handle("POST "+root+"/programs", ipc.Handle(func(_ *http.Request, spawn Spawn) (Held, error) {
		return h.spawn(spawn)
	}))
	mux.HandleFunc("GET "+root+"/programs/{key}/output", func(w http.ResponseWriter, r *http.Request) {
		if p, err := h.find(r.PathValue("key")); err != nil {
			ipc.Fail(w, err)
		} else {
			h.attach(r.Context(), w, p)
		}
	})
	onProgram(mux, h, "input", func(p *hosted, input []byte) error { return p.write(input) })
	onProgram(mux, h, "resize", func(p *hosted, size Size) error { return p.console.Resize(size.Cols, size.Rows) })
	onProgram(mux, h, "freeze", func(p *hosted, notice string) error { return p.freeze(notice) })
	onProgram(mux, h, "thaw", func(p *hosted, _ ipc.None) error { return p.thaw() })
	onProgram(mux, h, "end", func(p *hosted, _ ipc.None) error { return p.end(true) })
	onProgram(mux, h, "collect", func(p *hosted, _ ipc.None) error {
		h.update(func() { p.collected = p.snapshot().Exit != nil })
		return nil
	})
	return mux
}

func onProgram[In any](mux *http.ServeMux, h *host, verb string, act func(*hosted, In) error) {
	mux.Handle("POST "+root+"/programs/{key}/"+verb, ipc.Handle(func(r *http.Request, in In) (ipc.None, error) {
		p, err := h.find(r.PathValue("key"))
		if err != nil {
			return ipc.None{}, err
		}
		return ipc.None{}, act(p, in)
	}))
}
