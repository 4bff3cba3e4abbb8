#!/usr/bin/env bash
# Vowels that espeak-ng and a person speak come out in order and on time, from any kind of WAV.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_program espeak-ng
need_program sox

# expect_vowels FILE MILLISECONDS: that is when the sound begins.
expect_vowels() {
  local heard
  heard=$("$MARIONETTE_BUILD/tests/speech_vowels" "$1")
  [[ ${heard% *} == "aa ih ou ee oh" ]] || fail "$1 gives: $heard"
  ((${heard##* } >= $2 - 50 && ${heard##* } <= $2 + 50)) || fail "$1 opens at ${heard##* } ms, not $2"
}

for voice in ja:30 ja+f4:90 es+m3:20 it+f3:70; do
  espeak-ng -v "${voice%:*}" -p "${voice#*:}" -s 120 -g 8 -w plain.wav '[[a]] [[i]] [[u]] [[e]] [[o]]'
  sox -R plain.wav "${voice%:*}.wav" pad 0.5
  expect_vowels "${voice%:*}.wav" 500
done

sox -R ja.wav -r 96000 -b 24 -c 2 wide.wav vol 0.02
sox -R ja.wav -r 44100 -e floating-point -b 32 float.wav vol 0.5 dcshift 0.2
sox -R ja.wav -r 8000 -e u-law phone.wav vol 0.5
sox -R ja.wav -e unsigned -b 8 coarse.wav vol 0.9
for file in wide float phone coarse; do expect_vowels $file.wav 500; done

sox -R -n -r 16000 -b 16 quiet.wav trim 0 1
[[ $("$MARIONETTE_BUILD/tests/speech_vowels" quiet.wav) == -1 ]] || fail "silence opens the mouth"

need_corpus
expect_vowels "$CORPUS/speech/aiueo.wav" 110 # read from a spectrogram
