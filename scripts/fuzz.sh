#!/bin/sh
# Runs each Go fuzz target whose name matches a pattern, one after another: fuzz.sh TIME PATTERN
set -eu

status=0
for package in $(go list ./...); do
	for target in $(go test -list '^Fuzz' "$package" | grep '^Fuzz' | grep -E "$2"); do
		echo "$package: $target"
		# By default each new input is minimized for up to a minute, which is taken from the fuzzing.
		go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 20x "$package" || status=1
	done
done
exit $status
