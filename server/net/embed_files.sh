#!/bin/sh
# Prints each file's name, bytes and size as a C initialiser.
set -eu
for file in "$@"; do
    echo "{\"${file##*/}\", (const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo "0}, $(wc -c <"$file")},"
done
