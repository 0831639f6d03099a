# shellcheck shell=bash
# How to build for each board and emulate it. Source this with the board's name: . board.sh microbit

board=$1
firmware=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
repository=$(dirname "$firmware")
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

# board_cargo COMMAND [ARGUMENT…]
board_cargo() (
  "$repository/tests/setup" "$target" || exit
  cd "$firmware" || exit
  unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS # they would replace the linker script in .cargo/config.toml
  cargo "$1" --release --target "$target" --target-dir "$repository/target/firmware" \
    --features "thetabox-firmware/$board" "${@:2}"
)

# load_bank BANK: makes the image of the bank's partition, if it fits, and leaves it open as descriptor 3.
load_bank() {
  local kibibytes room size image
  if [ ! -f "$1" ] || [ ! -r "$1" ]; then
    echo "error: cannot read the bank $1; make one with thetabox pack" >&2
    exit 1
  fi
  read -r bank_address kibibytes < <(
    sed -n 's/^ *BANK : ORIGIN = \(.*\), LENGTH = \(.*\)K$/\1 \2/p' "$firmware/memory/$board.x"
  )
  room=$((kibibytes * 1024 - 4)) size=$(($(wc -c <"$1")))
  if ((size > room)); then
    echo "error: the bank is too large for this device: it has $size bytes, and the flash of $board has room" \
      "for $room; pack fewer or shorter questions" >&2
    exit 1
  fi
  image=$(mktemp)
  printf %b "$(printf '\\x%02x' $((size & 255)) $((size >> 8 & 255)) $((size >> 16 & 255)) $((size >> 24)))" |
    cat - "$1" >"$image"
  exec 3<"$image"
  rm "$image"
}

# emulate PROGRAM [QEMU FLAG…]: becomes QEMU, with the loaded bank in flash and the serial port on the terminal.
emulate() {
  "$repository/tests/setup" "${emulator[0]}"
  exec "${emulator[@]}" -machine "$board" -nodefaults -display none -serial stdio \
    -semihosting-config enable=on,target=native -kernel "$programs/$1" \
    -device "loader,file=/dev/fd/3,addr=$bank_address,force-raw=on" "${@:2}"
}
