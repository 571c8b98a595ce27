// An Uno in simavr, for the programs that play a sketch's surroundings. Each of them defines OnLine.
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCyclesPerMs = 16000 };

static avr_t* avr;
static avr_cycle_count_t cycles_asleep;
static char unfinished_line[80];

// Told of each line that the sketch prints.
static void OnLine(const char* line);

static inline double NowMs(void) { return (double)avr->cycle / kCyclesPerMs; }

// With the time to the nearest 10 ms.
static inline void Report(const char* event) { printf("%5u ms  %s\n", (unsigned)(NowMs() + 5) / 10 * 10, event); }

static inline void OnSerialByte(avr_irq_t* irq, uint32_t byte, void* unused) {
    static size_t length;
    if (byte == '\n') {
        OnLine(unfinished_line);
        length = 0;
    } else if (byte != '\r' && length + 1 < sizeof unfinished_line) {
        unfinished_line[length++] = (char)byte;
    }
    unfinished_line[length] = '\0';
}

static inline void Send(const char* text) {
    avr_irq_t* const input = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
    for (; *text != '\0'; ++text) avr_raise_irq(input, (uint8_t)*text);
}

// For pins 8 to 13.
static inline void WatchPin(int pin, avr_irq_notify_t watch, void* data) {
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), pin - 8), watch, data);
}

// Without the ioctl, a pin's own pull-up would win.
static inline void SetInputsOfPortD(uint8_t mask, uint8_t levels) {
    avr_ioport_external_t outside = {.name = 'D', .mask = mask, .value = levels};
    avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &outside);
    for (int pin = 0; pin < 8; ++pin) {
        if (mask >> pin & 1) avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), pin), levels >> pin & 1);
    }
}

// In place of simavr's own, which would sleep in real time. simavr adds a cycle to each sleep.
static inline void CountSleep(avr_t* board, avr_cycle_count_t cycles) { cycles_asleep += cycles + 1; }

static inline void RunUntil(unsigned ms) {
    while (NowMs() < ms) {
        const int state = avr_run(avr);
        if (state == cpu_Done || state == cpu_Crashed) {
            Report("halted");
            exit(1);
        }
    }
}

// From main's arguments.
static inline void Load(int count, char** arguments) {
    static elf_firmware_t firmware;
    if (count != 2 || elf_read_firmware(arguments[1], &firmware) != 0) {
        fprintf(stderr, "usage: %s ELF\n", arguments[0]);
        exit(2);
    }
    firmware.frequency = kCyclesPerMs * 1000;
    avr = avr_make_mcu_by_name("atmega328p");
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr->sleep = CountSleep;
    uint32_t no_echo_or_sleep = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_echo_or_sleep);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), OnSerialByte, NULL);
}
