// Package emulate describes the phones and tablets that a tab can pass for.
package emulate

import (
	"fmt"
	"strings"
)

// Device is a screen in CSS pixels, with the browser that comes on it.
type Device struct {
	Name          string
	Width, Height int
	Scale         float64
	UserAgent     string
}

func apple(kind, version string) string {
	system := map[string]string{"iPhone": "iPhone OS", "iPad": "OS"}[kind]
	return "Mozilla/5.0 (" + kind + "; CPU " + system + " " + version + "_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/" +
		version + ".0 Mobile/15E148 Safari/604.1"
}

func android(version, model string) string {
	return "Mozilla/5.0 (Linux; Android " + version + "; " + model + ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
}

// Devices lists the devices.
func Devices() []Device {
	return []Device{
		{"iPhone SE", 375, 667, 2, apple("iPhone", "16")},
		{"iPhone 12", 390, 844, 3, apple("iPhone", "14")},
		{"iPhone 13", 390, 844, 3, apple("iPhone", "15")},
		{"iPhone 14", 390, 844, 3, apple("iPhone", "16")},
		{"iPhone 15", 393, 852, 3, apple("iPhone", "17")},
		{"iPhone 15 Pro", 393, 852, 3, apple("iPhone", "17")},
		{"iPhone 16", 393, 852, 3, apple("iPhone", "18")},
		{"iPhone 16 Pro", 402, 874, 3, apple("iPhone", "18")},
		{"iPhone 17", 402, 874, 3, apple("iPhone", "26")},
		{"iPad", 820, 1180, 2, apple("iPad", "18")},
		{"iPad Air", 820, 1180, 2, apple("iPad", "18")},
		{"iPad Pro", 1024, 1366, 2, apple("iPad", "18")},
		{"Pixel 5", 393, 851, 2.75, android("11", "Pixel 5")},
		{"Pixel 7", 412, 915, 2.625, android("13", "Pixel 7")},
		{"Pixel 9", 412, 923, 2.625, android("15", "Pixel 9")},
		{"Galaxy S21", 360, 800, 3, android("11", "SM-G991B")},
		{"Galaxy S25", 360, 800, 3, android("15", "SM-S931B")},
	}
}

// FindDevice looks a device up by name, whatever its case and spaces.
func FindDevice(name string) (Device, error) {
	var names []string
	for _, device := range Devices() {
		if strings.EqualFold(strings.ReplaceAll(device.Name, " ", ""), strings.ReplaceAll(name, " ", "")) {
			return device, nil
		}
		names = append(names, device.Name)
	}
	return Device{}, fmt.Errorf("there is no device %q; there are %s", name, strings.Join(names, ", "))
}
