package ui

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"reel/browser/home"
	"reel/browser/live"
	"reel/prompts/agent"
	"reel/prompts/model"
	"reel/scripts/runs"
)

// agentStopTime is how long a server that ends waits for the agent's evidence.
const agentStopTime = 20 * time.Second

// agentSeat holds the current or the last run of the agent. It belongs to the server, so it outlasts the pages.
type agentSeat struct {
	current latest[*agent.Agent] // nil while pages ask for a task
	mu      sync.Mutex           // makes checking and changing it one step
}

func (w *workbench) agentRoutes(ctx context.Context, app *fiber.App) {
	seat := &w.agent
	app.Get("/ws/agent", socketHandler(ctx, seat.serve))
	app.Post("/api/agent", withBody(w.startTask))
	app.Delete("/api/agent", seat.clear)
	app.Get("/api/agent", toAgent(seat, func(*agent.Agent, struct{}) error { return nil }))
	app.Post("/api/agent/approve", toAgent(seat, (*agent.Agent).Approve))
	app.Post("/api/agent/answer", toAgent(seat, (*agent.Agent).Answer))
	app.Post("/api/agent/interject", toAgent(seat, func(a *agent.Agent, said struct{ Text string }) error {
		return a.Interject(said.Text)
	}))
	app.Post("/api/agent/pause", toAgent(seat, func(a *agent.Agent, _ struct{}) error {
		a.Pause()
		return nil
	}))
	app.Post("/api/agent/stop", toAgent(seat, func(a *agent.Agent, _ struct{}) error {
		a.Stop()
		return nil
	}))
	app.Post("/api/agent/handoff", toAgent(seat, func(a *agent.Agent, keep struct{ Login bool }) error {
		a.HandOff(keep.Login)
		return nil
	}))
	app.Get("/api/runs/data", sendAgentData)
	app.Post("/api/runs/script", w.saveAgentScript)
}

// toAgent gives an order to the run that a request names, and answers with its state.
func toAgent[T any](seat *agentSeat, order func(*agent.Agent, T) error) fiber.Handler {
	obey := func(c *fiber.Ctx, body T) error {
		a := seat.holding(c.Query("id"))
		if a == nil {
			return fiber.NewError(fiber.StatusNotFound, "That is not the agent's current run.")
		}
		err := order(a, body)
		state, _ := a.State()
		return reply(c, state, err)
	}
	return func(c *fiber.Ctx) error {
		if len(c.Body()) == 0 {
			return obey(c, *new(T))
		}
		return withBody(obey)(c)
	}
}

// taskRequest is the task form. With From it goes on from a stored run instead.
type taskRequest struct {
	Task    string
	StartOn string // the session whose page to start on
	Lend    bool
	Trusted []string
	Limits  agent.Limits
	From    *struct {
		Run    string
		Step   int // 0 for its last
		Replay bool
	}
}

func (w *workbench) startTask(c *fiber.Ctx, request taskRequest) error {
	ctx := c.UserContext()
	if min(request.Limits.Turns, request.Limits.Tokens, request.Limits.Pages) < 0 {
		return errors.New("a limit cannot be negative")
	}
	id, err := w.startAgent(ctx, func(options *agent.Options) (err error) {
		options.Task, options.Trusted, options.Limits = request.Task, request.Trusted, request.Limits
		if from := request.From; from != nil {
			options.From, err = originAt(from.Run, from.Step, from.Replay)
		} else if request.StartOn != "" {
			options.URL, err = w.engine.on(request.StartOn).webAddress(ctx)
		}
		if err == nil && request.Lend {
			options.Login, err = agent.BorrowLogin(ctx, w.engine.namespace, home.Workbench, nil)
		}
		return err
	})
	return reply(c, fiber.Map{"id": id}, err)
}

func originAt(id string, step int, replay bool) (*agent.Origin, error) {
	run, progress, err := storedProgress(id, step)
	return &agent.Origin{Run: run.ID, Progress: progress, Replay: replay}, err
}

// webAddress is empty unless the session shows a web page.
func (e engine) webAddress(ctx context.Context) (string, error) {
	state, err := e.state(ctx)
	if err != nil || state.Status == live.Closed || !strings.HasPrefix(state.URL, "http") {
		return "", err
	}
	return state.URL, nil
}

// startAgent calls describe only once it knows that the agent is free and has a model.
func (w *workbench) startAgent(ctx context.Context, describe func(*agent.Options) error) (id string, err error) {
	w.agent.mu.Lock()
	defer w.agent.mu.Unlock()
	options := agent.Options{
		Table: w.table, Store: runs.Home(), Namespace: w.engine.namespace, Env: []string{w.shop.Env()}, Dir: w.library.Dir(),
	}
	if err := w.agent.checkFree(); err != nil {
		return "", err
	}
	if options.Model, err = model.Load(); err != nil {
		return "", err
	}
	if err := describe(&options); err != nil {
		return "", err
	}
	a, err := agent.Start(ctx, options)
	if err != nil {
		return "", err
	}
	w.agent.current.set(a)
	state, _ := a.State()
	return state.ID, nil
}

// holding is nil unless the seat holds the run with that id.
func (s *agentSeat) holding(id string) *agent.Agent {
	if a, _ := s.current.get(); a != nil {
		if state, _ := a.State(); state.ID == id {
			return a
		}
	}
	return nil
}

func (s *agentSeat) checkFree() error {
	if a, _ := s.current.get(); a != nil {
		if state, _ := a.State(); state.Phase != agent.Finished {
			return fiber.NewError(fiber.StatusConflict, "the agent is busy with another task; stop that one first")
		}
	}
	return nil
}

func (s *agentSeat) clear(c *fiber.Ctx) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.checkFree()
	if err == nil {
		s.current.set(nil)
	}
	return reply(c, nil, err)
}

// stop ends the run, and waits for that only so long, since its browser may hang.
func (s *agentSeat) stop(patience time.Duration) {
	a, _ := s.current.get()
	if a == nil {
		return
	}
	ended := make(chan agent.State, 1)
	go func() { ended <- a.Stop() }()
	select {
	case <-ended:
	case <-time.After(patience):
	}
}
