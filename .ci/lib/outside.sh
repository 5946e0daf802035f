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
