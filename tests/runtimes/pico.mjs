// A Raspberry Pi Pico on rp2040js, with an MPU-6050 on I2C0. Its USB serial port is stdin and stdout.
//
//   node pico.mjs TOOLS FOLDER
//
// TOOLS is what .ci/build-pico makes. In FOLDER:
//
//   flash.img       the flash, which is written when SIGTERM switches the board off
//   movements.csv   what the sensor reads, a line at a time; it starts over when the file is replaced
//   reads.txt       the time of each read, in the chip's milliseconds
import fs from "fs";
import { createRequire } from "module";
import path from "path";

const [tools, folder] = process.argv.slice(2);
const { Simulator, USBCDC, ConsoleLogger, LogLevel } = createRequire(path.join(tools, "/"))("rp2040js");
const [image, movements, reads] = ["flash.img", "movements.csv", "reads.txt"].map((name) => path.join(folder, name));

const FLASH_START = 0x10000000;
const FLASH_BYTES = 2 << 20;
const NANOS_PER_CYCLE = 8; // 125 MHz
const [ERASE, PROGRAM] = [1, 2]; // the breakpoints of .ci/boards/pico/rom.c
const [SENSOR, ACCELERATION] = [0x68, 0x3b];

const { rp2040: chip, clock } = new Simulator();
const { core, flash } = chip;

// The emulator has one core, and warns whenever the firmware looks for a message from the other.
const { warn } = console;
console.warn = (message) => /invalid SIO address: 5[08]$/.test(message) || warn(message);

function fault(what) {
  console.error(`the Pico had a fault at ${core.PC.toString(16)}: ${what}`);
  process.exit(1);
}

function loadMemory() {
  const rom = new Uint8Array(16384);
  rom.set(fs.readFileSync(path.join(tools, "rom.bin")));
  chip.loadBootrom(new Uint32Array(rom.buffer));
  flash.set(fs.readFileSync(fs.existsSync(image) ? image : path.join(tools, "firmware.bin")));
  core.PC = FLASH_START;

  chip.onBreak = (code) => {
    const [at] = core.registers;
    if (code === ERASE) {
      flash.fill(0xff, at, at + core.registers[1]);
    } else if (code === PROGRAM) {
      const [, from, count] = core.registers;
      for (let i = 0; i < count; i++) flash[at + i] &= chip.readUint8(from + i);
    } else {
      fault(`breakpoint ${code}`);
    }
  };
  process.on("SIGTERM", () => {
    fs.writeFileSync(image, flash.subarray(0, FLASH_BYTES));
    process.exit(0);
  });
}

// A Cortex-M0+ faults on an unaligned access. The emulator only logs a read of 32 bits.
function forbidUnaligned() {
  chip.logger = new ConsoleLogger(LogLevel.Error, false);
  chip.logger.error = (_, message) => fault(message);
  for (const [name, size] of Object.entries({ readUint16: 2, writeUint16: 2, writeUint32: 4 })) {
    const access = chip[name].bind(chip);
    chip[name] = (address, value) => (address & (size - 1) ? fault(`unaligned ${name}`) : access(address, value));
  }
}

function attachSensor() {
  const [bus] = chip.i2c;
  const registers = Buffer.alloc(128);
  let register = null;
  let isAddressed = false;
  let samples = [];

  function measure() {
    if (fs.existsSync(movements)) {
      samples = fs.readFileSync(movements, "utf8").trim().split("\n");
      fs.unlinkSync(movements);
    }
    // After the last sample, the registers stay as they are.
    const values = samples.shift()?.split(",") ?? [];
    values.forEach((value, axis) => registers.writeInt16BE(Number(value), ACCELERATION + 2 * axis));
    fs.appendFileSync(reads, `${clock.nanos / 1e6}\n`);
  }

  bus.onConnect = (address) => {
    isAddressed = false;
    bus.completeConnect(address === SENSOR);
  };
  bus.onWriteByte = (byte) => {
    if (isAddressed) {
      registers[register++] = byte;
    } else {
      [register, isAddressed] = [byte, true];
      if (register === ACCELERATION) measure();
    }
    bus.completeWrite(true);
  };
  bus.onReadByte = () => bus.completeRead(registers[register++]);
}

const usb = new USBCDC(chip.usbCtrl);
const typed = [];
let isConnected = false;
usb.onDeviceConnected = () => (isConnected = true);
usb.onSerialData = (data) => process.stdout.write(Buffer.from(data));
process.stdin.on("data", (data) => typed.push(...data));
process.stdin.on("end", () => process.exit(0));

// Run for a while. A chip that mostly slept lets the host rest too.
function run() {
  if (isConnected && typed.length && usb.txFIFO.itemCount < 256) {
    for (const byte of typed.splice(0, 256)) usb.sendSerialByte(byte);
  }
  let nanosAsleep = 0;
  for (let i = 0; i < 200_000 && nanosAsleep < 20e6; i++) {
    if (core.waiting) {
      const nanos = Math.min(clock.nanosToNextAlarm || 1e6, 1e6);
      clock.tick(nanos);
      nanosAsleep += nanos;
    } else {
      clock.tick(core.executeInstruction() * NANOS_PER_CYCLE);
    }
  }
  if (nanosAsleep >= 20e6 && !typed.length) setTimeout(run, 2);
  else setImmediate(run);
}

loadMemory();
forbidUnaligned();
attachSensor();
run();
