package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"reel/browser/video"
)

func checkBash(ctx context.Context, _ Visit) []Finding {
	bash := exec.CommandContext(ctx, "bash", "-c", `printf %s "$BASH_VERSION"`)
	version, err := bash.Output()
	if err != nil {
		return Found(Fail, "scripts need bash, which does not run: "+err.Error(), "install bash, and have it on your PATH")
	}
	return Found(Pass, bash.Path+" is version "+string(version), "")
}

func checkFFmpeg(_ context.Context, v Visit) []Finding {
	path, err := video.FindFFmpeg(v.Getenv("PATH"))
	if err != nil {
		return Found(Info, "there is none, and only `reel record` needs it", "for videos, run `apt install ffmpeg` or `brew install ffmpeg`")
	}
	return Found(Pass, path+" is there for videos", "")
}

// IsSelf reports a path that leads to the running binary.
func IsSelf(path string) bool {
	self, _ := os.Executable()
	ours, _ := os.Stat(self)
	theirs, _ := os.Stat(path)
	return os.SameFile(ours, theirs)
}

func checkPath(context.Context, Visit) []Finding {
	self, _ := os.Executable()
	switch found, err := exec.LookPath("reel"); {
	case err != nil:
		return Found(Warn, "reel is not on your PATH, so scripts find it only in the workbench and under `reel run`", "add "+filepath.Dir(self)+" to PATH")
	case !IsSelf(found):
		return Found(Warn, "your PATH leads to "+found+", not to "+self, "remove the one that you do not want")
	default:
		return Found(Pass, "reel is "+found, "")
	}
}

func checkLink(context.Context, Visit) []Finding {
	switch found, err := exec.LookPath("agent-browser"); {
	case err != nil:
		return Found(Info, "the name agent-browser is not on your PATH", "if your scripts use it, run `reel link`")
	case !IsSelf(found):
		return Found(Info, found+" is another program; the name means Reel only in the workbench and under `reel run`", "to use Reel everywhere, uninstall it and run `reel link`")
	default:
		return Found(Pass, found+" runs Reel", "")
	}
}
