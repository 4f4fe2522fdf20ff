# shellcheck shell=bash
# The steps behind ./run. Each does nothing when its result is current. Progress goes to standard
# error, so that `./run list --json` prints JSON alone.

: "${root:?set root to the checkout before sourcing this file}"
environment="$root/.environment"
reference="$environment/reference"

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf 'run: %s\n' "$*" >&2
    exit 1
}

download_micromamba() {
    local target=$1 platform checksum
    case "$(uname -sm)" in
    "Linux x86_64")
        platform=linux-64
        checksum=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
        ;;
    *) die "on $(uname -sm), install micromamba, mamba or conda first" ;;
    esac
    say "Downloading micromamba"
    mkdir -p "$(dirname "$target")"
    local address="$micromamba_release/micromamba-$platform"
    if command -v curl >/dev/null; then
        curl --fail --location --progress-bar --output "$target.part" "$address"
    else
        wget --output-document "$target.part" "$address"
    fi || die "could not download $address; install micromamba, mamba or conda and try again"
    if ! sha256sum --check --status <<<"$checksum  $target.part"; then
        rm -f "$target.part"
        die "the micromamba download has the wrong checksum and was deleted; try again"
    fi
    chmod +x "$target.part"
    mv "$target.part" "$target"
}

# The stamp holds the location too: an environment does not survive being moved.
ensure_environment() {
    local stamp="$environment/.made-from" wanted installer
    wanted="$root"$'\n'"$(<"$root/environment.yml")"
    [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return

    if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
        installer="${XDG_CACHE_HOME:-$HOME/.cache}/auglens/micromamba"
        [[ -x $installer ]] || download_micromamba "$installer"
    fi
    say "Creating the environment in $environment (once; about 5 GiB)"
    rm -rf "$environment" "$root/build"
    "$installer" env create --yes --prefix "$environment" --file "$root/environment.yml" >&2
    printf '%s\n' "$wanted" >"$stamp"
}

ensure_reference_libraries() {
    local stamp="$reference/.made-from" wanted
    wanted=$(cat "$root"/tests/requirements*.txt)
    [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return

    say "Installing the Python libraries that the tests compare with"
    "$environment/bin/python" -m venv --clear --system-site-packages "$reference"
    local install=("$reference/bin/python" -m pip install --disable-pip-version-check)
    "${install[@]}" --requirement "$root/tests/requirements.txt" >&2
    "${install[@]}" --no-deps --no-build-isolation \
        --requirement "$root/tests/requirements-mmpose0.txt" >&2
    "${install[@]}" --no-deps --target "$reference/toolboxes" \
        --requirement "$root/tests/requirements-toolboxes.txt" >&2
    printf '%s\n' "$wanted" >"$stamp"
}

# They go into a folder of their own, because AlbumentationsX has the same name as Albumentations.
ensure_peers() {
    local list="$root/tests/benchmarks/peers.txt" folder="$reference/peers"
    cmp --silent "$list" "$folder/.made-from" && return

    say "Installing the libraries that the benchmarks compare with (about 1 GiB)"
    rm -rf "$folder"
    "$reference/bin/python" -m pip install --disable-pip-version-check --no-deps \
        --target "$folder" --requirement "$list" >&2
    cp "$list" "$folder/.made-from"
}

build_with() {
    local -x PATH="$environment/bin:$PATH"
    local preset=$1 folder=$2
    if [[ ! -f $folder/build.ninja ]]; then
        say "Building AugLens (a few minutes the first time)"
        cmake -S "$root" --preset "$preset" >&2
    fi
    ninja -C "$folder" "${@:3}" |
        sed -u -E '/Entering directory|Re-checking globbed|no work to do/d' >&2
}

build() { build_with default "$root/build" "$@"; }

build_sanitized() { build_with sanitize "$root/build/sanitize" "$@"; }
