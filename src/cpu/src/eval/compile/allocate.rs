//! Gives vectors their registers, and puts the loop round the body. When they run out, the one that is needed last goes
//! to the frame.

use iced_x86::Mnemonic::*;
use iced_x86::Register;

use super::assemble::Assembler;
use super::machine::*;

/// The bytes, where the code begins in them, and the lines of its frame.
pub fn emit(routine: &Routine) -> (Vec<u8>, usize, usize) {
    let constants: Vec<u8> = routine.constants.iter().flat_map(|word| word.to_le_bytes().repeat(LINE / 8)).collect();
    let home = |origin: &Origin| match *origin {
        Origin::Constant(line) => Some(Operand::Field(Register::RIP, line * LINE)),
        _ => None,
    };
    let (entry, homes) = (constants.len(), routine.origins.iter().map(home).collect());
    // The frame's first line is for a gather's indices.
    let mut emitter = Emitter { routine, assembler: Assembler::after(constants), homes, frame_lines: 1 };

    emitter.section(&routine.prologue, &routine.body);
    emitter.plain(instructions![Xor ELEMENT, ELEMENT]);
    let top = emitter.assembler.bytes.len();
    emitter.section(&routine.body, &[]);
    // The last vector ends with the elements, so it may compute some of them again.
    let (next, end) = (Operand::Field(ELEMENT, routine.lanes), Operand::Field(LAST, routine.lanes));
    for ending in [
        instructions![Lea ELEMENT, next; Cmp ELEMENT, LAST; Jbe Operand::Label(0)],
        instructions![Lea POINTER, end; Cmp ELEMENT, POINTER; Mov ELEMENT, LAST; Jne Operand::Label(0)],
    ] {
        emitter.plain(ending);
        emitter.assembler.aim(emitter.assembler.bytes.len(), top);
    }
    emitter.plain(instructions![Vzeroupper; Ret]);
    (emitter.assembler.bytes, entry, emitter.frame_lines)
}

struct Emitter<'a> {
    routine: &'a Routine,
    assembler: Assembler,
    /// Where each value lies in memory, if it does.
    homes: Vec<Option<Operand>>,
    frame_lines: usize,
}

/// The value that each register holds.
struct Registers(Vec<Option<usize>>);

impl Registers {
    fn find(&self, number: usize) -> Option<usize> {
        self.0.iter().position(|&held| held == Some(number))
    }
}

impl Emitter<'_> {
    fn plain(&mut self, instructions: Vec<Instruction>) {
        instructions.iter().for_each(|(mnemonic, operands)| self.assembler.emit(*mnemonic, operands, &|_| 0));
    }

    fn whole(&self, number: usize) -> Operand {
        Vector { number, bytes: if self.routine.is_wide { LINE } else { LINE / 2 } }.into()
    }

    fn save(&mut self, number: usize, register: usize) {
        if self.homes[number].is_none() {
            let home = *self.homes[number].insert(Operand::Field(FRAME, self.frame_lines * LINE));
            self.assembler.emit(Vmovups, &[home, self.whole(number)], &|_| register);
            self.frame_lines += 1;
        }
    }

    /// It begins with every register free, and leaves in the frame what the groups `after` it read.
    fn section(&mut self, groups: &[Group], after: &[Group]) {
        // Each value's uses, the next one last.
        let (mut uses, mut lasts) = (vec![Vec::new(); self.homes.len()], vec![false; self.homes.len()]);
        for (at, group) in groups.iter().enumerate().rev() {
            group.vectors().for_each(|number| uses[number].push(at));
        }
        after.iter().flat_map(Group::vectors).for_each(|number| lasts[number] = true);
        let mut registers = Registers(vec![None; if self.routine.is_wide { 32 } else { 16 }]);
        for group in groups {
            let mut places = Vec::new();
            let wanted = group.operands().filter(|operand| !matches!(operand, Operand::Anywhere(_)));
            let numbers = wanted.filter_map(Operand::vector).map(|vector| vector.number);
            let (old, new): (Vec<_>, Vec<_>) = numbers.partition(|&number| number < group.first_new);
            for number in old {
                if registers.find(number).is_none() {
                    let register = self.take(&mut registers, number, group, &uses);
                    let home = self.homes[number].expect("a value in memory");
                    self.assembler.emit(Vmovups, &[self.whole(number), home], &|_| register);
                }
            }
            places.extend(group.vectors().filter_map(|number| Some((number, registers.find(number)?))));
            group.vectors().for_each(|number| _ = uses[number].pop());
            let free_dead = |registers: &mut Registers| {
                registers.0.iter_mut().for_each(|held| *held = held.filter(|&number| !uses[number].is_empty()));
            };
            if !group.writes_early {
                free_dead(&mut registers);
            }
            for &number in &new {
                if registers.find(number).is_none() {
                    places.push((number, self.take(&mut registers, number, group, &uses)));
                }
            }
            let place = |number: usize| places.iter().find(|place| place.0 == number).map(|place| place.1);
            self.group(group, &place);
            for number in new.into_iter().filter(|&number| lasts[number]) {
                self.save(number, place(number).expect("a new value's register"));
            }
            free_dead(&mut registers);
        }
    }

    /// A register for a value of `group`.
    fn take(&mut self, registers: &mut Registers, number: usize, group: &Group, uses: &[Vec<usize>]) -> usize {
        let register = registers.0.iter().position(Option::is_none).unwrap_or_else(|| {
            let others = registers.0.iter().flatten().filter(|&&held| group.vectors().all(|own| own != held));
            let evicted = *others.max_by_key(|&&held| uses[held].last()).expect("more registers than a group uses");
            let register = registers.find(evicted).expect("it is held");
            self.save(evicted, register);
            register
        });
        registers.0[register] = Some(number);
        register
    }

    fn group(&mut self, group: &Group, place: &dyn Fn(usize) -> Option<usize>) {
        let mut starts = vec![self.assembler.bytes.len()];
        for (mnemonic, operands) in &group.instructions {
            let settled = |&operand: &Operand| match operand {
                Operand::Anywhere(Vector { number, .. }) if place(number).is_none() => self.homes[number],
                _ => Some(operand),
            };
            let operands: Vec<_> = operands.iter().map(settled).collect::<Option<_>>().expect("values in memory");
            self.assembler.emit(*mnemonic, &operands, &|vector| place(vector.number).expect("a register"));
            starts.push(self.assembler.bytes.len());
        }
        for (n, (_, operands)) in group.instructions.iter().enumerate() {
            if let [Operand::Label(label)] = operands[..] {
                self.assembler.aim(starts[n + 1], starts[label]);
            }
        }
    }
}
