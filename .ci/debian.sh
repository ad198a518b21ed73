# What the build scripts share: getting Debian's packages, and keeping a result. Source it.

TOOLS=$PWD/.tools
ADDITIONS=$PWD/.ci/boards
SOURCE=$TOOLS/micropython-source
SUITE=trixie # Debian 13. Debian 12's MicroPython has no ROM file system.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install() {
    local package missing=()
    for package in "$@"; do
        if [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]})); then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
}

# The address of the Debian archive that this machine is set up to use.
archive() {
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Component: main' | sed -n 1p
}

# Run apt-get on $SUITE, in the folder $scratch/download. $1 is deb or deb-src, and the rest is
# the command. Apt gets a source list and a state of its own, so the system's stay as they are.
download() {
    [ -n "$(archive)" ] || apt-get update -qq
    local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    echo "$1 [signed-by=$keyring] $(archive) $SUITE main" >"$scratch/sources.list"
    mkdir -p "$scratch/lists/partial" "$scratch/cache" "$scratch/download"
    chmod 755 "$scratch"
    if ((EUID == 0)); then
        chown _apt "$scratch/download" # apt downloads as this user
    fi
    local options=(
        -qq
        -o Dir::Etc::SourceList="$scratch/sources.list"
        -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$scratch/lists"
        -o Dir::Cache="$scratch/cache"
    )
    apt-get "${options[@]}" update --error-on=any
    (cd "$scratch/download" && apt-get "${options[@]}" "${@:2}")
}

# Run a command, and show its output only if it fails.
quietly() {
    if ! "$@" >"$scratch/log" 2>&1; then
        tail -n 40 "$scratch/log" >&2
        return 1
    fi
}

# Copy a result into place in one step, so that an interrupted run leaves no half of it.
keep() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2.part"
    mv "$2.part" "$2"
}
