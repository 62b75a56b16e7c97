#!/usr/bin/env bash
# Lints and builds the binding, and leaves its NuGet and Unity packages in build/packages.
# The native libraries come from build/release, build/windows and build/aarch64.
set -euo pipefail
cd "$(dirname "$0")"
build=$(cd ../../../build && pwd)
work=$build/dotnet
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

# The tests run the same SDK through this link.
dotnet=$work/dotnet
mkdir -p "$work" "$build/packages"
rm -f "$dotnet"
if dotnet --version &>/dev/null; then # global.json makes this fail unless version 8 is installed
    ln -s "$(command -v dotnet)" "$dotnet"
elif command -v micromamba >/dev/null; then
    [[ -x $work/sdk/lib/dotnet/dotnet ]] ||
        micromamba create --yes --quiet --prefix "$work/sdk" --channel conda-forge dotnet-sdk=8
    ln -s sdk/lib/dotnet/dotnet "$dotnet"
else
    echo "Leaving out the .NET packages: install the .NET 8 SDK, or micromamba to fetch it" >&2
    [[ ${CI:-} != true ]]
    exit
fi

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/release/CMakeCache.txt")
# SDK 8 holds all that the build needs, so the only package source is a local folder.
"$dotnet" pack --disable-build-servers --verbosity quiet --source "$build/packages" \
    --artifacts-path "$work" --output "$build/packages" -p:Version="$version"

unity=$build/packages/org.ambience.net
install -D -m 644 -t "$unity/Runtime" "$work"/bin/Ambience.Net/release/Ambience.Net.{dll,xml}
install -D -m 644 -t "$unity/Plugins/x86_64" \
    "$build/release/lib/libambience.so" "$build/windows/bin/ambience.dll"
install -D -m 644 -t "$unity/Documentation~" ../../../docs/dotnet.md
cat >"$unity/package.json" <<JSON
{
  "name": "org.ambience.net",
  "version": "$version",
  "displayName": "Ambience",
  "description": "Tells a game what its world sounds like at any place.",
  "unity": "2021.2"
}
JSON
