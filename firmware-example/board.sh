# shellcheck shell=bash
# How to build for each board and emulate it. Source this with the board's name: . board.sh microbit

board=$1
firmware=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
repository=$(dirname "$firmware")
# A checkout installs missing tools, and has one target/ for all. A copy of this folder keeps to itself.
if [ -x "$repository/tests/setup" ] && [ -f "$repository/core/sample.bank" ]; then
  setup=$repository/tests/setup
else
  repository=$firmware setup=true
fi
PATH=$repository/target/tools/bin:$PATH

case $board in
  microbit) target=thumbv6m-none-eabi emulator=(qemu-system-arm) ;;
  mps2-an386) target=thumbv7em-none-eabihf emulator=(qemu-system-arm) ;;
  virt) target=riscv32imac-unknown-none-elf emulator=(qemu-system-riscv32 -bios none) ;;
  *)
    echo "error: there is no board '$board'; choose microbit, mps2-an386 or virt" >&2
    exit 2
    ;;
esac
programs=$repository/target/firmware/$target/release
header_bytes=256

# board_cargo COMMAND [ARGUMENT…]
board_cargo() (
  "$setup" "$target" || exit
  cd "$firmware" || exit
  unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS # they would replace the linker script in .cargo/config.toml
  cargo "$1" --release --target "$target" --target-dir "$repository/target/firmware" \
    --features "thetabox-firmware/$board" "${@:2}"
)

# check_bank BANK: stops unless it fits, and sets exam_address and bank_size.
check_bank() {
  local kibibytes room
  if [ ! -f "$1" ] || [ ! -r "$1" ]; then
    echo "error: cannot read the bank $1; make one with thetabox pack" >&2
    exit 1
  fi
  read -r exam_address kibibytes < <(
    sed -n 's/^ *EXAM : ORIGIN = \(.*\), LENGTH = \(.*\)K$/\1 \2/p' "$firmware/memory/$board.x"
  )
  room=$((kibibytes * 1024 - header_bytes)) bank_size=$(($(wc -c <"$1")))
  if ((bank_size > room)); then
    echo "error: the bank is too large for this device: it has $bank_size bytes, and the flash of $board has" \
      "room for $room with the journal; pack fewer or shorter questions" >&2
    exit 1
  fi
}

# provision BANK: sets line to a new provisioning line, and unlock_code to its code if the bank is sealed.
# shellcheck disable=SC2034 # the caller reads both
provision() {
  local program printed
  program=${THETABOX_PROGRAM:-$(command -v thetabox || true)}
  if [ -z "$program" ] && [ "$repository" = "$firmware" ]; then
    echo "error: provisioning needs thetabox; install it, or name it in THETABOX_PROGRAM" >&2
    exit 1
  elif [ -z "$program" ]; then
    (cd "$repository" && cargo build --release --workspace --bin thetabox --target-dir target)
    program=$repository/target/release/thetabox
  fi
  # Only a practice bank opens with no passphrase, and it needs no unlock code.
  if ! printed=$(THETABOX_PASSPHRASE='' "$program" provision -- "$1" </dev/null 2>/dev/null); then
    printed=$("$program" provision -- "$1")
    unlock_code=$(sed -n 's/^Unlock code: //p' <<<"$printed")
  fi
  line=$(tail -n 1 <<<"$printed")
}

# exam_image BANK [PROVISIONING LINE]: prints what goes at the start of the EXAM partition.
exam_image() {
  local shift
  for shift in 0 8 16 24; do printf %b "$(printf '\\x%02x' $((bank_size >> shift & 255)))"; done
  printf "%-$((header_bytes - 4))s" "${2:-}"
  cat "$1"
}

# load_bank BANK [PROVISIONING LINE]: leaves the image open as descriptor 3, for `emulate`.
load_bank() {
  local image
  check_bank "$1"
  image=$(mktemp)
  exam_image "$@" >"$image"
  exec 3<"$image"
  rm "$image"
}

# start_emulator QEMU FLAG…: becomes QEMU, with the serial port on the terminal.
start_emulator() {
  "$setup" "${emulator[0]}"
  exec "${emulator[@]}" -machine "$board" -nodefaults -display none \
    -chardev stdio,id=terminal,mux=on,signal=on -mon terminal -serial chardev:terminal \
    -semihosting-config enable=on,target=native "$@"
}

# emulate PROGRAM [QEMU FLAG…]: the same, with a program and the loaded bank in flash.
emulate() {
  start_emulator -kernel "$programs/$1" -device "loader,file=/dev/fd/3,addr=$exam_address,force-raw=on" "${@:2}"
}
