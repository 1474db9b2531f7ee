import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Field, type Values } from './forms.tsx';

const REPEATS = {
  never: 'Only when someone starts it',
  daily: 'Every day',
  weekly: 'Every week',
  monthly: 'On the first of each month',
  cron: 'By a cron line',
};
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** A cron line as the fields have it. */
function fieldsOf(cron?: string): { repeat: string; time: string; weekday: string } {
  const [, minute = '0', hour = '6', days] = /^(\d\d?) (\d\d?) (\* \* [*0-6]|1 \* \*)$/.exec(cron ?? '') ?? [];
  const repeat =
    days === undefined ? (cron ? 'cron' : 'never') : ({ '* * *': 'daily', '1 * *': 'monthly' }[days] ?? 'weekly');
  return {
    repeat,
    time: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`,
    weekday: repeat === 'weekly' ? (days?.at(-1) ?? '1') : '1',
  };
}

export function cronOf({ repeat, time, weekday, cron = '' }: Values): string | null {
  if (repeat === 'never' || repeat === 'cron') return repeat === 'cron' ? cron : null;
  const [hour, minute] = (time || '06:00').split(':').map(Number);
  return `${minute} ${hour} ${repeat === 'monthly' ? 1 : '*'} * ${repeat === 'weekly' ? weekday : '*'}`;
}

export function ScheduleFields({ cron, timeZone }: { cron?: string; timeZone?: string }): JSX.Element {
  const [saved] = useState(() => fieldsOf(cron));
  const [repeat, setRepeat] = useState(saved.repeat);
  const zone = (cron && timeZone) || new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <div class="in-line">
      <Field name="repeat" label="Run">
        {(props) => (
          <select {...props} value={repeat} onChange={({ currentTarget }) => setRepeat(currentTarget.value)}>
            {Object.entries(REPEATS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
      {repeat === 'weekly' && (
        <Field name="weekday" label="On">
          {(props) => (
            <select {...props}>
              {WEEKDAYS.map((name, day) => (
                <option key={name} value={day} selected={String(day) === saved.weekday}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      {repeat === 'cron' && (
        <Field name="cron" label="Cron line" help="0 6 * * 1 is Mondays at 06:00.">
          {(props) => <input {...props} type="text" defaultValue={cron} spellcheck={false} />}
        </Field>
      )}
      {repeat !== 'cron' && repeat !== 'never' && (
        <Field name="time" label="At">
          {(props) => <input {...props} type="time" defaultValue={saved.time} />}
        </Field>
      )}
      {repeat !== 'never' && (
        <Field name="timeZone" label="Time zone">
          {(props) => (
            <select {...props}>
              {[...new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Field>
      )}
    </div>
  );
}
