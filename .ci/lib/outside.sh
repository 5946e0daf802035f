# For the checks that use the project as strangers will. `root` is the checkout.

# All their builds share one folder and one profile, and so their dependencies.
export CARGO_TARGET_DIR=$root/target/outside CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
# Its address stays the same, since cargo keeps a clone for each.
repository=$CARGO_TARGET_DIR/pagehand.git

step() { echo "--- $* (at $SECONDS s)"; }

# Commits the files as they are, so that changes, a detached HEAD and a shallow clone make no difference.
commit_working_tree() {
  rm -rf "$repository"
  git init --quiet --bare --initial-branch main "$repository"
  local git=(git -C "$root" --git-dir "$repository" --work-tree . -c user.name=pagehand -c user.email=pagehand@localhost)
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --no-gpg-sign --no-verify --message "The working tree"
}

fail() { echo "$*" >&2; exit 1; }

# Gives pagehand a browser that resolves loopback names only, and a data folder. Both are put in this folder.
confine_browser() {
  local browser=${PAGEHAND_CHROME:-$(type -P chromium chromium-browser google-chrome microsoft-edge | head -n 1 || true)}
  [ -n "$browser" ] || fail "No browser was found. Install Chromium, or set PAGEHAND_CHROME."
  cat >"$1/browser" <<END
#!/bin/sh
exec '$browser' '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost' --disable-quic --disable-gpu "\$@"
END
  chmod +x "$1/browser"
  export PAGEHAND_CHROME=$1/browser PAGEHAND_DATA_DIR=$1/data
}
