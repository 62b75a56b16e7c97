#!/usr/bin/env bash
# Unpacks the distribution's source package of cmocka into FOLDER, for the cross builds to compile.
# apt works on a temporary copy of its source lists, so this needs no root and changes no setting.
set -euo pipefail
shopt -s nullglob
folder=$(realpath --canonicalize-missing "${1:?Usage: fetch_cmocka.sh FOLDER}")
[[ ! -f $folder/src/cmocka.c ]] || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p sources lists/partial
for list in /etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.{list,sources}; do
    sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"sources/${list##*/}"
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/sources"
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
# A third-party source that cannot be reached fails the update, and does not matter here.
"${apt[@]}" update || true
"${apt[@]}" source --download-only cmocka
mkdir -p "$folder"
tar --extract --file cmocka_*.orig.tar.xz --directory "$folder" --strip-components 1
