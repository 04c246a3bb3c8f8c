package egress_test

import (
	"bufio"
	"encoding/binary"
	"io"
	"net"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"

	"reel/browser/testkit"
)

// socksGateway is a SOCKS5 proxy for guest:pass. It leads the targets in routes to their servers, and refuses the rest.
func socksGateway(t *testing.T, routes map[string]string) (address string, asked *sync.Map) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	asked = &sync.Map{}
	serve := func(near net.Conn) {
		defer near.Close()
		reader := bufio.NewReader(near)
		target, ok := socksTarget(reader, near)
		asked.Store(target, true)
		if !ok || routes[target] == "" {
			_, _ = near.Write([]byte{5, 2, 0, 1, 0, 0, 0, 0, 0, 0})
			return
		}
		far, err := net.Dial("tcp", routes[target])
		if err != nil {
			return
		}
		_, _ = near.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		go func() { _, _ = io.Copy(far, reader); _ = far.Close() }()
		_, _ = io.Copy(near, far)
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go serve(near)
		}
	}()
	return listener.Addr().String(), asked
}

// socksTarget takes a client through RFC 1928 and 1929, up to its request.
func socksTarget(reader io.Reader, answers io.Writer) (target string, signedIn bool) {
	take := func(n byte) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(reader, data)
		return data
	}
	take(take(2)[1])
	_, _ = answers.Write([]byte{5, 2})
	user := string(take(take(2)[1]))
	password := string(take(take(1)[0]))
	_, _ = answers.Write([]byte{1, 0})
	var host string
	if take(4)[3] == 3 {
		host = string(take(take(1)[0]))
	} else {
		host = net.IP(take(4)).String()
	}
	return net.JoinHostPort(host, strconv.Itoa(int(binary.BigEndian.Uint16(take(2))))), user == "guest" && password == "pass"
}

func TestAnAllowlistLeadsOnToASOCKSProxy(t *testing.T) {
	h, o, allowed := testkit.NewHome(t), newOutsider(t), newOutsider(t)
	site, secure := httptest.NewServer(restlessSite(o)), secureServer(t, restlessSite(o))
	t.Cleanup(site.Close)
	// A request for these names that went around the proxy would reach the second outsider.
	plainName, secureName := "shop.localhost:"+portOf(allowed.tcp), "safe.localhost:"+portOf(allowed.tcp)
	proxy, asked := socksGateway(t, map[string]string{plainName: site.Listener.Addr().String(), secureName: secure.Listener.Addr().String()})
	refused := "the proxy " + proxy + " gave no connection to " + allowed.tcp + ".*not allowed by ruleset"

	h.Run(t, "open", plainName, "--proxy", "socks5://guest:pass@"+proxy, "--allowed-domains", "*.localhost,"+allowed.tcp, "--ignore-https-errors")
	h.Run(t, "expect", "title", "tried", "--timeout", "30000")
	says(t, h, true, "^plain", "read", "http://"+plainName+"/echo?plain")
	h.Run(t, "open", "https://"+secureName+"/echo?tunnelled")
	says(t, h, true, "^tunnelled", "get", "text", "body")
	says(t, h, false, refused, "open", "http://"+allowed.tcp)
	says(t, h, false, refused, "open", "https://"+allowed.tcp)
	if _, heard := asked.Load(o.tcp); heard {
		t.Error("the proxy was asked for a host that is not allowed")
	}
	o.sawNothing(t)
	allowed.sawNothing(t)
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}
