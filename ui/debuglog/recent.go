package debuglog

import (
	"strings"
	"time"
)

// recent is the newest output of bash. On a busy machine it overtakes the events of the commands that printed it.
type recent []arrival

type arrival struct {
	time int64 // Unix milliseconds
	text string
}

func (r *recent) add(text string) {
	const most = 64
	*r = append((*r)[max(0, len(*r)-most+1):], arrival{time.Now().UnixMilli(), text})
}

// since is what has come after a moment.
func (r *recent) since(moment int64) string {
	var text strings.Builder
	for _, arrival := range *r {
		if arrival.time > moment {
			text.WriteString(arrival.text)
		}
	}
	return text.String()
}
